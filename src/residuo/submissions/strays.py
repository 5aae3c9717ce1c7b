"""Stray submissions, which are not known to be any student's, and giving them to their students."""

import re
from collections.abc import Iterable

from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import Attempt
from ..store.groups import Work
from ..store.people import Identity, Person
from ..store.people_history import before_merging
from ..store.records import AssignmentRecords
from ..store.roster import Roster
from ..store.roster_edits import taken_ids
from ..store.roster_wording import described
from ..term import Term
from ..text.names import plain
from .people import plan_merge, plan_separation

NAMED_BY_HAND = "", "plain"  # the layouts in which no LMS vouches for a file's name


def is_stray(roster: Roster, person: Person, assignment: str) -> bool:
    """Whether the course knows this person only as the name on some work.

    With no roster, every name is taken for a student's, except those that anyone's file may have.
    """
    if person.enrolled or person.dropped:
        return False
    if roster.enrolled:
        return True
    generic = rf"(copy of |copia de )?(untitled|sin titulo|{re.escape(plain(assignment))})[ \d]*"
    return bool(re.fullmatch(generic, plain(person.name)))


def strays(roster: Roster, assignment: str, works: Iterable[Work]) -> list[Attempt]:
    """The submissions among these that are nobody's yet."""
    alone = (work for work in works if not work.group)
    nobodys = (work for work in alone if is_stray(roster, work.person, assignment))
    return [attempt for work in nobodys for attempt in work.attempts]


def explain_strays(term: Term, records: AssignmentRecords) -> None:
    """Lists them. They need attention while a student has no work, since one may be theirs."""
    works = term.allotment(records).works()
    found = strays(term.roster, records.name, works)
    if found:
        owners = ", ".join(attempt.owner for attempt in found[:10])
        text = translate("stray.found", n=len(found), name=records.name, owners=owners)
        term.tell(text, attention=any(not work.attempts for work in works))


def stray_owner(term: Term, records: AssignmentRecords, person: Person) -> str:
    """The id for a stray file. Another file of the same name is not taken for a resubmission."""
    if not records.of(Attempt, *person.ids):
        return person.id
    id = taken_ids(term.roster.people).claim(person.id, lambda count: f"{person.id}-{count}")
    term.learn(term.roster.replacing([], [Person(name=id, ids=(id,))]))
    return id


def plan_giving(term: Term, records: AssignmentRecords, owner: str, student: str) -> Roster:
    """Makes a stray submission a student's, with its scores.

    A name from an LMS is that student's in every assignment. A file's own name is so only here.
    """
    found = strays(term.roster, records.name, term.allotment(records).works())
    attempt = next((each for each in found if each.owner == owner), None)
    if not attempt:
        owners = ", ".join(each.owner for each in found) or "–"
        raise UsageError(translate("stray.unknown", owner=owner, name=records.name, owners=owners))
    stray, person = term.roster.person(owner), term.roster.find(student)
    if is_stray(term.roster, person, records.name):
        raise UsageError(translate("stray.to_stray", who=described(person)))
    if attempt.layout not in NAMED_BY_HAND and not stray.values("group"):
        return plan_merge(term, stray.id, person.id)
    given = Identity("given", records.name, owner)
    roster = term.roster.replacing([stray], [stray.without(lambda each: each == given)])
    return roster.replacing([person], [person.adding(given)])


def plan_taking_back(term: Term, assignment: str, owner: str) -> Roster:
    """Makes a submission that was given to a student a stray one again."""
    person = term.roster.recipient(assignment, owner)
    if person and owner not in person.ids:
        given = Identity("given", assignment, owner)
        return term.roster.replacing([person], [person.without(lambda each: each == given)])
    person = term.roster.person(owner)
    if owner != person.id and before_merging(term.store, person, owner):
        return plan_separation(term, owner)
    raise UsageError(translate("stray.not_given", owner=owner, name=assignment))
