"""Telling which known student a member of the LMS's course is, without ever guessing."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ...store.people import Person
from ...store.roster import Roster
from ...text.names import Namer, plain, safe_id, spellings
from .members import Member

MOST_DOUBTS = 10


class Recognised(NamedTuple):
    member: Member
    person: str
    label: str = ""  # their name, if the person is new
    doubts: tuple[str, ...] = ()


def recognise(
    roster: Roster, new: Sequence[Member], claimed: Collection[str], everyone: Sequence[Member]
) -> Iterator[Recognised]:
    """`claimed` are the people with an account. `everyone` is the whole class, if it is known.

    People can change their own name in an LMS, so a name counts only if no classmate has it too.
    """
    taken, hits, left = {roster.person(id).id for id in claimed}, _hits(roster, new), []
    wanted = Counter(id for found in hits.values() for id in found)
    forms = Counter(form for member in everyone for form in spellings(member.name))
    for member in sorted(new, key=lambda member: not hits[member]):
        found = [roster.person(id) for id in hits[member]] or _namesakes(roster, member, forms)
        person = found[0] if len(found) == 1 and found[0].id not in taken else None
        if person and wanted[person.id] == len(hits[member]) and not _strangers(person, member):
            taken.add(person.id)
            yield Recognised(member, person.id)
        else:
            left.append(member)
    yield from _newcomers(roster, left, taken, hits)


def _hits(roster: Roster, members: Sequence[Member]) -> dict[Member, set[str]]:
    """The people who have one of each member's ids, or their address."""
    holders: dict[str, set[str]] = defaultdict(set)
    for person in roster.people:
        numbers = (f"canvas {number}" for number in person.values("canvas"))
        for handle in (*person.ids, *person.values("id"), *person.values("email"), *numbers):
            holders[handle.casefold()].add(person.id)
    handles = {m: filter(None, (*m.ids, m.email, f"canvas {m.canvas}")) for m in members}
    return {m: {id for handle in handles[m] for id in holders[handle.casefold()]} for m in members}


def _namesakes(roster: Roster, member: Member, classmates: Counter[str]) -> list[Person]:
    if " " not in member.name or any(classmates[form] != 1 for form in spellings(member.name)):
        return []
    named = roster.called(member.name)
    return [] if any(_other_email(person, member) for person in named) else named


def _newcomers(
    roster: Roster, members: Sequence[Member], taken: set[str], hits: dict[Member, set[str]]
) -> Iterator[Recognised]:
    ids = Namer(id for person in roster.people for id in person.ids)
    free = {p.id: stems(p.name or p.id) for p in roster.people if p.id not in taken}
    called = [person.name for person in roster.people] + [member.name for member in members]
    names = Counter(form for name in called for form in spellings(name))
    for member in members:
        words = stems(member.name)
        alike = [id for id, own in free.items() if are_alike(own, words)]
        doubts = tuple(dict.fromkeys([*sorted(hits[member]), *alike]))[:MOST_DOUBTS]
        apart = doubts or not member.name or any(names[form] > 1 for form in spellings(member.name))
        # The mark keeps a later roster or download from joining the two by their name.
        mark = hashlib.sha256(member.subject.encode(errors="replace")).hexdigest()[:4]
        label = f"{member.name} (LMS 0{mark})".strip() if apart else member.name
        stem = safe_id(
            member.ids[0] if member.ids and not apart else "-".join(plain(label).split())
        )
        yield Recognised(member, ids.claim(stem, f"{stem}-{{}}".format), label, doubts)


def are_alike(first: set[str], second: set[str]) -> bool:
    """Two of their words, or all of a shorter name's."""
    return len(first & second) >= min(2, len(first), len(second))


def stems(name: str) -> set[str]:
    """So that Dani meets Daniel."""
    return {word[:4] for word in plain(name).split()}


def _words(name: str) -> set[str]:
    return set(plain(name).split())


def _other_email(person: Person, member: Member) -> bool:
    known = [email.casefold() for email in person.values("email")]
    return bool(member.email and known and member.email not in known)


def _strangers(person: Person, member: Member) -> bool:
    """Two full names with no word in common, as when an id means something else in each system."""
    return (
        " " in person.name
        and " " in member.name
        and _words(person.name).isdisjoint(_words(member.name))
    )
