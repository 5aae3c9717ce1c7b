"""A teacher edits, merges and separates people, and undoes the last such change.

A `plan_` function only returns the roster as it would be, so that it can be shown first.
`rosters.change_people` stores it.
"""

import unicodedata
from dataclasses import dataclass, replace

from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import Membership, Source
from ..store.people import Identity, Person, id_key
from ..store.people_history import (
    PeopleChange,
    before_merging,
    ids_in_use,
    last_change,
    reverted,
)
from ..store.records import AssignmentRecords
from ..store.roster import Roster
from ..store.roster_edits import giving_up, listing, merged, separated, taken_ids, with_id
from ..store.roster_wording import change_lines, described
from ..term import Term
from .rosters import set_groups, store_roster
from .sections import moves_by_section

LONGEST_TEXT = 200


@dataclass(frozen=True)
class PersonEdit:
    """What is to be different about a person. None leaves a thing as it is."""

    name: str | None = None
    id: str | None = None
    email: str | None = None
    group: str | None = None
    section: str | None = None
    listed: bool | None = None


def plan_edit(term: Term, who: str, edit: PersonEdit) -> Roster:
    """Corrects what is known of one person, who keeps their work, grades and links."""
    roster, old = term.roster, term.roster.find(who)
    taken = taken_ids(roster.people)
    person, new_ids, new_emails = old, [], []
    if edit.name is not None:
        person = replace(person, name=_cleaned(edit.name))
    if edit.id is not None and (id := _cleaned(edit.id)) != old.shown_id:
        if not id:
            raise UsageError(translate("people.no_id"))
        _require_free(roster, old, id)
        person = with_id(person, id, taken)
        new_ids.append(id_key(id))
    if edit.email is not None and (email := _cleaned(edit.email).lower()) != old.email:
        person = _with_email(roster, person, email)
        new_emails.append(email)
    if edit.section is not None:
        person = replace(person, section=_cleaned(edit.section))
    person = _with_place_in_class(person, edit)
    if person.listed:
        person = listing(roster, person, taken)
    people = (
        person if other is old else giving_up(other, new_ids, new_emails, taken)
        for other in roster.people
    )
    return Roster(tuple(people))


def _with_email(roster: Roster, person: Person, email: str) -> Person:
    """The person with this address in place of their others, or with none if it is empty."""
    person = person.without(lambda each: each.kind == "email")
    if not email:
        return person
    if "@" not in email:
        raise UsageError(translate("people.bad_email", text=email))
    _require_free(roster, person, email)
    return person.adding(Identity("email", "address", email))


def _with_place_in_class(person: Person, edit: PersonEdit) -> Person:
    """The person in or out of the roster, and in their group. Only those in it have one."""
    listed = person.listed if edit.listed is None else edit.listed
    group = person.group if edit.group is None else _cleaned(edit.group)
    if not listed and group not in ("", person.group):
        raise UsageError(translate("people.group_unlisted", who=described(person)))
    return replace(person, listed=listed, group=group if listed else "")


def _cleaned(text: str) -> str:
    cleaned = " ".join(unicodedata.normalize("NFKC", text).split())
    if len(cleaned) > LONGEST_TEXT or not cleaned.isprintable():
        raise UsageError(translate("people.bad_text", most=LONGEST_TEXT))
    return cleaned


def _require_free(roster: Roster, person: Person, label: str) -> None:
    """An id or an address may be taken over only from someone who left or no longer goes by it."""
    for other in roster.people:
        labels = other.shown_id, *other.current_ids, other.email
        is_classmate = other.id not in person.ids and not other.dropped
        if is_classmate and id_key(label) in map(id_key, filter(None, labels)):
            raise UsageError(translate("people.taken", text=label, who=described(other)))


def plan_merge(term: Term, who: str, into: str) -> Roster:
    """Makes one person of two, with the work of both and the second's name and id."""
    first, second = term.roster.find(who), term.roster.find(into)
    if first is second:
        raise UsageError(translate("people.already_one", who=described(first)))
    person = merged(first, second)
    if person.listed:
        person = listing(term.roster, person, taken_ids(term.roster.people))
    return term.roster.replacing([first, second], [person])


def plan_separation(term: Term, id: str) -> Roster:
    """Makes one of a person's several ids, with the work under it, a person of its own."""
    person = term.roster.person(id)
    if len(person.ids) < 2:
        raise UsageError(translate("people.one_id", id=id))
    leaver = before_merging(term.store, person, id) or _as_submitted(term, person, id)
    stayer, leaver = separated(person, leaver)
    earlier = before_merging(term.store, person, stayer.id)
    if earlier and person.id in leaver.ids:  # so the merged person had the leaver's details
        stayer = replace(
            stayer,
            name=earlier.name,
            listed=earlier.listed,
            group=earlier.group,
            section=earlier.section,
            was_listed=earlier.was_listed,
            roster_id=earlier.roster_id,
        )
    # Neither may come to go by an id that the roster has since given to another student.
    passed_on = [id_key(each) for each in person.ids if term.roster.successor(each)]
    taken = taken_ids(term.roster.people)
    parts = [giving_up(part, passed_on, [], taken) for part in (stayer, leaver)]
    return term.roster.replacing([person], parts)


def _as_submitted(term: Term, person: Person, id: str) -> Person:
    """Who an id was, going by the work under it, where no recorded merge says."""
    name, identities = id, []
    for assignment in term.course.every_assignment:
        if attempt := _records(term, assignment).counting(id):
            name = attempt.signed or name
            for each in person.identities:
                is_participant = each == Identity("moodle", assignment, attempt.number)
                if is_participant or (each.kind == "canvas" and attempt.layout == "Canvas"):
                    identities.append(each)
    return Person(name=name, identities=tuple(dict.fromkeys(identities)), ids=(id,))


def undo_last_change(term: Term, expected: int | None = None) -> list[str]:
    """Takes back the last change to people, which must be the `expected` one if that is given."""
    change = last_change(term.store)
    if not change:
        raise UsageError(translate("people.nothing_to_undo"))
    if expected not in (None, change.id):
        raise UsageError(translate("people.stale"))
    roster = reverted(term.roster, change, ids_in_use(term.store))
    moves = moves_by_section(term, roster)
    _take_back_groups(term, change, roster)
    change.undone = True
    store_roster(term, roster)
    lines = change_lines(change.before, change.after)
    return moves + [translate("people.undone", change=line) for line in lines]


def _take_back_groups(term: Term, change: PeopleChange, roster: Roster) -> None:
    """Assignments that took their groups from the change get those that the roster had before."""
    before = {(person.id, person.group) for person in change.before if person.group}
    after = {(person.id, person.group) for person in change.after if person.group}
    if before == after:
        return
    groups = {person.id: roster.person(person.id).group for person in term.roster.people}
    for name in term.course.every_assignment:
        records = _records(term, name)
        taken = [fact for fact in records.every(Membership) if fact.source is Source.ROSTER]
        if taken and taken[-1].recorded > change.recorded:
            set_groups(term, records, groups, Source.ROSTER)


def _records(term: Term, name: str) -> AssignmentRecords:
    return term.open_records.get(name) or AssignmentRecords(term.store, name)
