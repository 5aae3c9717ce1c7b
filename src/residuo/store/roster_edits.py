"""Changing a person's id, and joining or parting two people. Nothing here is stored."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from ..text.names import Namer, safe_id
from .people import Identity, Person, id_key, merge, new_id
from .roster import Roster


def taken_ids(people: Iterable[Person]) -> Namer:
    return Namer(id for person in people for id in person.ids)


def with_id(person: Person, id: str, taken: Namer) -> Person:
    """The person, going by this id from now on. Their work stays under the ids that it has."""
    wanted = safe_id(id)
    person = person.adding(Identity("id", "", id))
    if wanted in person.ids or wanted.casefold() not in taken.taken:
        taken.taken.add(wanted.casefold())
        return replace(_going_by(person, wanted), roster_id="")
    # Someone else's facts are under that id, so this person's need another.
    return replace(_going_by(person, _id_from_name(person, taken)), roster_id=id)


def _going_by(person: Person, id: str) -> Person:
    """Their other ids still find them, but are shown no more."""
    others = [other for other in person.ids if other != id]
    person = person.without(lambda identity: identity == Identity("former", "", id))
    for other in person.current_ids:
        if other != id:
            person = person.adding(Identity("former", "", other), Identity("id", "", other))
    return replace(person, ids=(id, *others))


def _id_from_name(person: Person, taken: Namer) -> str:
    return new_id(Person(name=person.name or person.id), False, taken)


def giving_up(
    person: Person, ids: Collection[str], emails: Collection[str], taken: Namer
) -> Person:
    """The person without the ids and addresses that are now other people's. Their work stays.

    The `ids` are as `id_key` gives them.
    """
    if not ids and not emails:
        return person
    lost = [id for id in person.ids if id_key(id) in ids]
    if person.id in lost:
        person = _going_by(person, _id_from_name(person, taken))
    for kind, assignment, owner in person.identities:
        if kind == "folder" and owner in lost:  # a folder may not have been taken in yet
            person = person.adding(Identity("given", assignment, owner))
    person = person.adding(*(Identity("former", "", id) for id in lost))
    person = person.without(lambda each: each.kind == "id" and id_key(each.value) in ids)
    person = person.without(lambda each: each.kind == "email" and each.value in emails)
    return replace(person, roster_id="") if id_key(person.roster_id) in ids else person


def listing(roster: Roster, person: Person, taken: Namer) -> Person:
    """The person as a member of the roster, with an id that is theirs in every assignment."""
    if roster.has_given_away(person):
        shown = person.shown_id
        person = replace(_going_by(person, _id_from_name(person, taken)), roster_id=shown)
    return replace(person, listed=True, was_listed=True)


def merged(first: Person, into: Person) -> Person:
    """One person with the work of both, and with the name, id and address of the second."""
    both = merge([first, into])
    both = both.without(lambda each: each.kind == "apart" and each.value in both.ids)
    both = _going_by(both, into.id)
    return replace(
        both,
        name=into.name or first.name,
        group=into.group or first.group,
        section=into.section or first.section,
        roster_id=into.roster_id,
    )


def separated(person: Person, leaver: Person) -> tuple[Person, Person]:
    """The person without the leaver's ids and identities, and the leaver. Nothing rejoins them."""

    def is_under_leavers_id(identity: Identity) -> bool:
        return identity.kind in ("id", "former", "folder", "given") and identity.value in leaver.ids

    def is_the_leavers(identity: Identity) -> bool:
        is_their_name = identity == Identity("name", "", leaver.name)
        return is_under_leavers_id(identity) or identity in leaver.identities or is_their_name

    ids = tuple(id for id in person.ids if id not in leaver.ids)
    stayer = replace(person.without(is_the_leavers), ids=ids)
    stayer = stayer.without(lambda identity: identity == Identity("former", "", stayer.id))
    moved = filter(is_under_leavers_id, person.identities)
    work = (identity for identity in moved if identity.kind in ("folder", "given"))
    return stayer, leaver.adding(*work, Identity("apart", "", stayer.id))
