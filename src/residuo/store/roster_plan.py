"""What a class list would make of the roster, worked out before anything is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import UsageError
from ..messages.staff import translate
from ..text.names import Namer
from .people import Identity, Person, id_key, index_by, merge, new_id
from .roster import Roster
from .roster_edits import giving_up, listing, taken_ids, with_id
from .roster_matching import Cause, Finding, RowMatcher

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

    With `only_adds`, a student or a group that the rows lack stays as it is.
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

    taken = taken_ids(roster.people)
    by_name = index_by(matcher.rows, lambda row: row.spellings)
    listed: dict[int, Person] = {}
    for number, row in rows.items():
        if chosen[number]:
            person = _updated(chosen[number], row, matcher, taken)
        else:
            name_is_shared = any(len(by_name[form]) > 1 for form in row.spellings)
            person = _newcomer(row, name_is_shared or roster.has_namesake(row), matcher, taken)
        group = row.group or (person.group if only_adds else "")
        rejected = [each for each in findings[number].candidates if each not in chosen[number]]
        person = person.adding(*(Identity("apart", "", each.id) for each in rejected))
        listed[number] = listing(roster, replace(person, group=group), taken)

    matched = {person.id for people in chosen.values() for person in people}
    others = [person for person in roster.people if person.id not in matched]
    absent = tuple(person for person in others if person.listed)
    if not only_adds:
        others = [replace(person, listed=False, group="") for person in others]
    pairs = [(listed[number], rows[number]) for number in rows]
    pairs += [(person, Person()) for person in others]
    people = _without_borrowed_labels(pairs, matcher, taken)
    return RosterPlan(roster=Roster(tuple(people)), absent=absent)


def obvious_answers(questions: Sequence[Question]) -> dict[int, str]:
    """Answers each question that has a single candidate with that one."""
    single = (question for question in questions if len(question.candidates) == 1)
    return {question.number: question.candidates[0].shown_id for question in single}


def _chosen(number: int, finding: Finding, answer: str) -> tuple[Person, ...]:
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


def _updated(known: Sequence[Person], row: Person, matcher: RowMatcher, taken: Namer) -> Person:
    """One person from the known records and what their row says."""
    member = next((person for person in known if person.was_listed), None)
    person = merge([*known, replace(row, name="")])
    person = person.adding(*(each for each in row.identities if each.kind == "email"))
    if row.name:
        person = replace(person, name=row.name)
    if member and matcher.changes_id(row, member):
        stale = {id_key(id) for id in member.values("id")}
        person = person.without(lambda each: each.kind == "id" and id_key(each.value) in stale)
        person = with_id(person.adding(*row.identities), row.values("id")[0], taken)
    return person


def _newcomer(row: Person, name_is_shared: bool, matcher: RowMatcher, taken: Namer) -> Person:
    ids = row.values("id")
    if ids and not matcher.has_row_numbers and ids[0].casefold() in taken.taken:
        own = new_id(Person(name=row.name or ids[0]), False, taken)
        return replace(row, ids=(own,), roster_id=ids[0])
    return replace(row, ids=(new_id(row, name_is_shared, taken),))


def _without_borrowed_labels(
    pairs: Sequence[tuple[Person, Person]], matcher: RowMatcher, taken: Namer
) -> list[Person]:
    """Takes from each person, paired with their row, the ids and addresses of the other rows."""
    ids = {id_key(id) for row in matcher.rows for id in row.values("id")}
    if matcher.has_row_numbers:
        ids = set()
    emails = {email for row in matcher.rows for email in row.values("email")}
    people = []
    for person, row in pairs:
        known_ids = {id_key(id) for id in (*person.ids, *person.values("id"))}
        lost_ids = (known_ids & ids) - {id_key(id) for id in row.values("id")}
        lost_emails = emails.intersection(person.values("email")) - set(row.values("email"))
        if lost_ids or lost_emails:
            person = giving_up(person, lost_ids, lost_emails, taken)
        people.append(person)
    return people
