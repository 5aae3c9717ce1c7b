"""What a class list would make of the roster, worked out before anything is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import UsageError
from ..messages.staff import translate
from .people import Identity, Person, have_unrelated_names, id_key, index_by, merge, new_id
from .roster import Roster
from .roster_edits import giving_up, listing, taken_ids, with_id
from .roster_matching import Cause, RowFinding, RowMatcher

NOBODY = "none"  # the answer that a row is none of its candidates


@dataclass(frozen=True)
class Question:
    """A row that the teacher must say is one of the candidates, or none of them."""

    number: int  # of the row in its file
    row: Person
    candidates: tuple[Person, ...]
    cause: Cause


@dataclass(frozen=True)
class RosterPlan:
    """The roster as it would be. While a question is open, it is as it was."""

    roster: Roster
    questions: tuple[Question, ...] = ()
    absent: tuple[Person, ...] = ()  # in the roster before, and not in the list


def plan_roster(
    roster: Roster,
    rows: Mapping[int, Person],
    answers: Mapping[int, str] | None = None,
    only_adds: bool = False,
) -> RosterPlan:
    """Plans to make `rows` the roster. An answer is the id of a candidate, or NOBODY.

    With `only_adds`, a student, a group or a section that the rows lack stays as it is. So does
    every section if no row has one, and that of a student who leaves, whose dates must not move.
    """
    answers = answers or {}
    matcher = RowMatcher(roster, list(rows.values()))
    findings = dict(zip(rows, matcher.findings(), strict=True))
    for number in answers:
        if number not in findings or not findings[number].cause:
            raise UsageError(translate("roster.no_question", row=number))
    questions = tuple(
        Question(number=number, row=rows[number], candidates=found.candidates, cause=found.cause)
        for number, found in findings.items()
        if found.cause and number not in answers
    )
    if questions:
        return RosterPlan(roster=roster, questions=questions)
    chosen = {n: _chosen(n, found, answers.get(n, NOBODY)) for n, found in findings.items()}
    _require_one_row_each(chosen)
    builder = _RosterBuilder(roster, matcher, only_adds)
    for number, row in rows.items():
        builder.add_row(row, chosen[number], findings[number].candidates)
    return builder.finish()


def obvious_answers(questions: Sequence[Question]) -> dict[int, str]:
    """Answers each question that has one candidate, unless that one has a wholly other name."""
    return {
        each.number: each.candidates[0].shown_id
        for each in questions
        if len(each.candidates) == 1 and not have_unrelated_names(each.row, each.candidates[0])
    }


def _chosen(number: int, finding: RowFinding, answer: str) -> tuple[Person, ...]:
    """The known people whom a row is, given the teacher's answer."""
    picked = [person for person in finding.candidates if person.shown_id == answer]
    if not picked and answer != NOBODY:
        choices = ", ".join([*(person.shown_id for person in finding.candidates), NOBODY])
        raise UsageError(translate("roster.bad_answer", row=number, choices=choices))
    return (*picked[:1], *finding.people)


def _require_one_row_each(chosen: Mapping[int, Sequence[Person]]) -> None:
    first_rows: dict[str, int] = {}
    for number, people in chosen.items():
        for person in people:
            first = first_rows.setdefault(person.id, number)
            if first != number:
                name = person.name or person.shown_id
                raise UsageError(translate("roster.two_rows", name=name, first=first, row=number))


class _RosterBuilder:
    """Makes the new roster row by row, once it is settled who each row is."""

    def __init__(self, roster: Roster, matcher: RowMatcher, only_adds: bool) -> None:
        self.roster, self.matcher, self.only_adds = roster, matcher, only_adds
        self.taken = taken_ids(roster.people)
        self.rows_by_name = index_by(matcher.rows, lambda row: row.spellings)
        self.has_sections = any(row.section for row in matcher.rows)
        self.listed: list[tuple[Person, Person]] = []  # each person with their row
        self.matched: set[str] = set()

    def add_row(self, row: Person, known: Sequence[Person], candidates: Sequence[Person]) -> None:
        person = self._updated(known, row) if known else self._newcomer(row)
        if row.group or not self.only_adds:
            person = replace(person, group=row.group)
        if row.section or (self.has_sections and not self.only_adds):
            person = replace(person, section=row.section)
        rejected = (each for each in candidates if each not in known)
        person = person.adding(*(Identity("apart", "", each.id) for each in rejected))
        self.listed.append((listing(self.roster, person, self.taken), row))
        self.matched.update(each.id for each in known)

    def finish(self) -> RosterPlan:
        others = [person for person in self.roster.people if person.id not in self.matched]
        absent = tuple(person for person in others if person.listed)
        if not self.only_adds:
            others = [replace(person, listed=False, group="") for person in others]
        pairs = [*self.listed, *((person, Person()) for person in others)]
        return RosterPlan(roster=Roster(tuple(self._with_own_labels(pairs))), absent=absent)

    def _ids_of(self, row: Person) -> list[str]:
        return [] if self.matcher.has_row_numbers else row.values("id")

    def _updated(self, known: Sequence[Person], row: Person) -> Person:
        """One person from the known records and what their row says."""
        person = merge([*known, replace(row, name="")])
        person = person.adding(*(each for each in row.identities if each.kind == "email"))
        person = replace(person, name=row.name or person.name)
        member = next((each for each in known if each.was_listed), None)
        if member and self._gives_new_id(row, member):
            stale = set(map(id_key, member.values("id")))
            person = person.without(lambda each: each.kind == "id" and id_key(each.value) in stale)
            person = with_id(person.adding(*row.identities), row.values("id")[0], self.taken)
        return person

    def _gives_new_id(self, row: Person, member: Person) -> bool:
        """Whether the row corrects the member's id, or is the first to give them one."""
        ids = self._ids_of(row)
        is_first = bool(ids) and not member.values("id") and ids[0] not in member.ids
        return is_first or self.matcher.changes_id(row, member)

    def _newcomer(self, row: Person) -> Person:
        ids = self._ids_of(row)
        if ids and ids[0].casefold() in self.taken.taken:
            own = new_id(Person(name=row.name or ids[0]), False, self.taken)
            return replace(row, ids=(own,), roster_id=ids[0])
        in_two_rows = any(len(self.rows_by_name[form]) > 1 for form in row.spellings)
        name_is_shared = in_two_rows or self.roster.has_namesake(row)
        return replace(row, ids=(new_id(row, name_is_shared, self.taken),))

    def _with_own_labels(self, pairs: Sequence[tuple[Person, Person]]) -> Iterator[Person]:
        """Takes from each person, paired with their row, the ids and addresses of other rows."""
        ids = {id_key(id) for row in self.matcher.rows for id in self._ids_of(row)}
        emails = {email for row in self.matcher.rows for email in row.values("email")}
        for person, row in pairs:
            known_ids = set(map(id_key, (*person.ids, *person.values("id"))))
            lost_ids = (known_ids & ids) - set(map(id_key, row.values("id")))
            lost_emails = emails.intersection(person.values("email")) - set(row.values("email"))
            yield giving_up(person, lost_ids, lost_emails, self.taken)
