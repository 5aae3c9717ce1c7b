"""Recording a file of scores, so that neither the rows' order nor a second run makes a change."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...messages.staff import translate
from ...store.facts import ManualScore, Source
from ...store.policy import Policy
from ...store.records import AssignmentRecords
from ...store.scores import Score, Seen, seen
from ...store.student_grades import StudentGrade, student_grade
from ...term import Term
from ..manual_scores import Changes, add_mark, is_alone
from .columns import ScoreFile
from .entries import Entry, read_entries


def record_scores(term: Term, records: AssignmentRecords, file: ScoreFile) -> list[str]:
    """Records all of the file, or raises `Faults` and records none. Returns what changed."""
    term.store.reserve()  # so that the site changes nothing between checking and recording
    records.refresh()
    entries = read_entries(term, records, file)
    by_answer = defaultdict(list)  # the members of a group have one answer
    for entry in entries:
        if _is_for_an_earlier_answer(records, entry):
            where = file.table.where(entry.row)
            term.tell(translate("score_file.earlier", where=where, who=entry.grade.name), True)
        else:
            by_answer[entry.work.attempt, entry.exercise].append(entry)
    # Each entry keeps the attempt that counted before, even if a score makes another the best.
    recorder = _Recorder(records, replace(term.policy(records), best=False))
    for same_answer in by_answer.values():
        recorder.record(same_answer)
    if titles := file.unread_titles:
        term.tell(translate("score_file.unread", titles=", ".join(titles)))
    idle = len(file.rows) - len(entries)
    summary = translate("score_file.recorded", n=recorder.count, rows=len(entries))
    return [*recorder.lines, summary, *([translate("score_file.idle", n=idle)] if idle else [])]


def _is_for_an_earlier_answer(records: AssignmentRecords, entry: Entry) -> bool:
    """Whether the row repeats what was last given, and that was to an answer that counts no more.

    A file that is run again must not pass an old score on to work that nobody has read.
    """
    own_ids = () if entry.whole_group else entry.work.person.ids
    given = [
        mark
        for mark in records.of(ManualScore, *entry.work.owners)
        if mark.exercise == entry.exercise and (not mark.alone or mark.owner in own_ids)
    ]
    if not given:
        return False
    last, now = given[-1], _seen(entry)
    if last.files == now.files or last.answer == now.answer:
        return False
    if "score" in entry.changes:
        return last.score is not None and last.score == entry.changes["score"]
    return last.comment == entry.changes["comment"]


class _Recorder:
    """Adds the manual scores that some entries call for, and notes what those replace."""

    def __init__(self, records: AssignmentRecords, policy: Policy) -> None:
        self.records, self.policy = records, policy
        self.count = 0
        self.lines: list[str] = []

    def record(self, entries: Sequence[Entry]) -> None:
        """Records what the file says of one answer: for a group first, then for each member."""
        first = entries[0]
        if not any(_news(_score(entry.grade, entry.exercise), entry.changes) for entry in entries):
            return
        if not first.work.group:
            alone = is_alone(self.records, first.grade, first.exercise, first.changes)
            self._give(first, first.grade, first.changes, alone)
            return
        shared = student_grade(self.records, self.policy, first.work, personal=False)
        self._give(first, shared, self._for_everyone(entries), alone=False)
        for entry in entries:
            if not entry.whole_group:
                own = student_grade(self.records, self.policy, entry.work)
                self._give(entry, own, entry.changes, alone=True)

    def _for_everyone(self, entries: Sequence[Entry]) -> Changes:
        """The group's own row; or else what its members' rows agree on, if that is the group's."""
        for entry in entries:
            if entry.whole_group:
                return entry.changes
        scored = [entry for entry in entries if "score" in entry.changes]
        scores = {entry.changes["score"] for entry in scored}
        comments = {entry.changes.get("comment", "") for entry in entries}
        members = len(entries[0].work.members)
        is_personal = any(
            is_alone(self.records, entry.grade, entry.exercise, entry.changes) for entry in entries
        )
        shared = Changes()
        # One member's `auto` never takes the group's score away.
        is_first_score = not is_personal and None not in scores
        if len(scores) == 1 and (len(scored) == members or is_first_score):
            shared["score"] = scores.pop()
        if len(comments) == 1 and any(comments) and (len(entries) == members or not is_personal):
            shared["comment"] = comments.pop()
        return shared

    def _give(self, entry: Entry, grade: StudentGrade, changes: Changes, alone: bool) -> None:
        """Records those of the changes that `grade` lacks."""
        exercise, before = entry.exercise, _score(grade, entry.exercise)
        news = _news(before, changes)
        takes_back = "score" in news and news["score"] is None
        if alone and takes_back and not any(m.alone and _has_points(m) for m in before.marks):
            del news["score"], news["extra"]  # the points are the group's
            self.lines.append(translate("score_file.kept", who=grade.name, exercise=exercise))
        if not news:
            return
        add_mark(self.records, grade, exercise, _seen(entry), Source.TEACHER, alone, **news)
        self.count += 1
        who = grade.name
        if alone and grade.group:
            who = translate("score_file.alone", who=who, group=grade.group)
        for line in _replaced(before, news, is_in_group=bool(grade.group)):
            self.lines.append(f"{who}, {exercise}: {line}")


def _news(score: Score, changes: Changes) -> Changes:
    """The changes that the score lacks. Equal points keep their author and their rubric items."""
    news = Changes()
    if "score" in changes and (score.given != changes["score"] or score.extra or score.reopened):
        news |= {"score": changes["score"], "extra": 0.0}
    if "comment" in changes and changes["comment"] != _comment_by_hand(score):
        news["comment"] = changes["comment"]
    return news


def _replaced(before: Score, news: Changes, is_in_group: bool) -> Iterator[str]:
    """What the teacher is told of one change. A student's first score is only counted."""
    if "score" in news:
        new = "auto" if news["score"] is None else f"{news['score']:g}"
        authors = [mark.author for mark in before.marks if _has_points(mark)]
        if before.points is not None and authors:
            old = f"{before.points:g}"
            yield translate("score_file.replaces", new=new, old=old, author=authors[0])
        elif before.points not in (None, news["score"]):
            yield translate("score_file.replaces_automatic", new=new, old=f"{before.points:g}")
        elif is_in_group:
            yield f"{new}."
        if before.items:
            yield translate("score_file.items", items="; ".join(item.text for item in before.items))
    if "comment" in news and (comment := _comment_by_hand(before)):
        yield translate("score_file.comment", old=comment)


def _comment_by_hand(score: Score) -> str:
    return next((mark.comment for mark in score.marks if mark.comment), "")


def _has_points(mark: ManualScore) -> bool:
    return mark.score is not None or bool(mark.extra)


def _score(grade: StudentGrade, exercise: str) -> Score:
    return next(score for score in grade.scores if score.verdict.id == exercise)


def _seen(entry: Entry) -> Seen:
    assert entry.work.attempt
    return seen(entry.work.attempt.digest, _score(entry.grade, entry.exercise).verdict)
