"""Checking each row of a file of scores against the class and its work. It records nothing."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from ...errors import Faults, UsageError
from ...judge.results import Verdict
from ...messages.staff import translate
from ...store.groups import Work
from ...store.people import Person, id_key
from ...store.records import AssignmentRecords
from ...store.student_grades import StudentGrade, student_grade
from ...term import Term
from ...text.names import plain
from ...text.numbers import cents
from ..decisions import TAKE_BACK, WorkFinder
from ..manual_scores import Changes
from ..workbooks.cells import read_comment, read_score
from .columns import ScoreFile


@dataclass(frozen=True)
class Entry:
    """What one row gives to one answer."""

    row: int
    grade: StudentGrade  # before anything in the file is recorded
    whole_group: bool
    exercise: str
    changes: Changes

    @property
    def work(self) -> Work:
        assert self.grade.work
        return self.grade.work


def read_entries(term: Term, records: AssignmentRecords, file: ScoreFile) -> list[Entry]:
    """One for each answer that the file scores or comments on, or else `Faults`: its bad rows."""
    reader, faults = _RowReader(term, records, file), []
    entries: dict[tuple[bool, str, str], Entry] = {}
    for row in file.rows:
        try:
            if entry := reader.entry(row):
                whose = entry.work.group if entry.whole_group else entry.work.person.id
                key = entry.whole_group, whose, entry.exercise
                entries[key] = _merged(entries.get(key, entry), entry)
        except UsageError as error:
            where = file.table.where(row)
            faults.append(f"{where}: {str(error).removeprefix(f'{where}: ')}")
    if faults:
        raise Faults(faults)
    return list(entries.values())


def _merged(first: Entry, second: Entry) -> Entry:
    """Two rows for one answer may repeat or complete each other, and must not disagree."""
    changes = first.changes | second.changes
    if changes != second.changes | first.changes:
        raise UsageError(translate("score_file.twice", row=first.row + 1))
    return Entry(first.row, first.grade, first.whole_group, first.exercise, changes)


class _RowReader:
    """Reads the rows of one file, and looks each student up only once."""

    def __init__(self, term: Term, records: AssignmentRecords, file: ScoreFile) -> None:
        self.roster, self.records, self.file = term.roster, records, file
        self.finder = WorkFinder(term, records)
        self.grade_of = cache(self._grade_of)
        self.by_id_key: dict[str, dict[str, Person]] = defaultdict(dict)
        for person in self.roster.people:
            for id in (*person.current_ids, *person.values("id")):
                self.by_id_key[id_key(id)][person.id] = person

    def entry(self, row: int) -> Entry | None:
        """None if the row has neither a score nor a comment."""
        file, table = self.file, self.file.table
        if file.is_split(row):
            raise UsageError(translate("score_file.split", separator=repr(table.delimiter)))
        typed, comment = table.cell(row, file.score), read_comment(table, row, file.comment)
        if not typed and not comment:
            return None
        grade, whole_group = self.grade_of(*file.student_labels(row))
        verdict = self._verdict(grade, table.cell(row, file.exercise))
        changes = Changes(comment=comment) if comment else Changes()
        if typed.casefold() == TAKE_BACK:
            changes["score"] = None
        elif typed:
            changes["score"] = read_score(typed, cents(verdict.max_score))
        return Entry(row, grade, whole_group, verdict.id, changes)

    def _grade_of(self, *labels: str) -> tuple[StudentGrade, bool]:
        """The grade of the student or the group, and whether it is a group's."""
        if not labels:
            raise UsageError(translate("score_file.no_student"))
        members = self.finder.of_group(labels[0])
        work = members[0] if members else self.finder.of_person(self._person(*labels))
        grade = student_grade(self.records, self.finder.policy, work, personal=not members)
        if len(work.attempts) > 1:
            raise UsageError(translate("marking.several", who=grade.name, name=self.records.name))
        if not grade.scores:
            raise UsageError(translate("score_file.no_work", who=grade.name))
        return grade, bool(members)

    def _person(self, label: str, *other_labels: str) -> Person:
        """The one whom `label` names. The others can tell namesakes apart, or contradict it."""
        found = self._called(label)
        if not found:
            raise UsageError(translate("score_file.unknown", name=repr(label)))
        for other in other_labels:
            if also := self._called(other):
                found = [person for person in found if person in also]
            if not found:
                raise UsageError(translate("score_file.two_people", one=label, other=other))
        if len(found) > 1:
            ids = ", ".join(person.shown_id for person in found[:20])
            raise UsageError(translate("roster.namesakes", n=len(found), name=repr(label), ids=ids))
        return found[0]

    def _called(self, label: str) -> list[Person]:
        """Those who have this label, or an id that becomes it when it loses its leading zeros."""
        return self.roster.called(label) or list(self.by_id_key[id_key(label)].values())

    def _verdict(self, grade: StudentGrade, text: str) -> Verdict:
        """Of the exercise that has this id or, failing that, this title."""
        verdicts = grade.result.exercises
        found = (
            [verdict for verdict in verdicts if verdict.id == text]
            or [verdict for verdict in verdicts if plain(verdict.id) == plain(text)]
            or [verdict for verdict in verdicts if text and plain(verdict.title) == plain(text)]
        )
        if len(found) != 1:
            name, known = self.records.name, ", ".join(verdict.id for verdict in verdicts)
            raise UsageError(
                translate("marking.no_exercise", name=name, exercise=repr(text), known=known)
            )
        return found[0]
