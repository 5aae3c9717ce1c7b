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
    taken = {roster.person(id).id for id in claimed}
    holders: dict[str, set[str]] = defaultdict(set)
    for person in roster.people:
        numbers = (f"canvas {number}" for number in person.values("canvas"))
        for handle in (*person.ids, *person.values("id"), *person.values("email"), *numbers):
            holders[handle.casefold()].add(person.id)
    handles = {m: [h.casefold() for h in (*m.ids, m.email, f"canvas {m.canvas}") if h] for m in new}
    hits = {
        member: {id for handle in handles[member] for id in holders.get(handle, ())}
        for member in new
    }
    wanted = Counter(id for found in hits.values() for id in found)
    forms = Counter(form for member in everyone for form in spellings(member.name))
    ids, left = Namer(id for person in roster.people for id in person.ids), []
    for member in sorted(new, key=lambda member: not hits[member]):
        found = [roster.person(id) for id in hits[member]]
        named = roster.called(member.name) if " " in member.name and not found else []
        unique = bool(named) and all(forms[form] == 1 for form in spellings(member.name))
        one = found or [
            p for p in named if unique and not named[1:] and not _other_email(p, member)
        ]
        if (
            len(one) == 1
            and one[0].id not in taken
            and wanted[one[0].id] == len(found)
            and not _strangers(one[0], member)
        ):
            taken.add(one[0].id)
            yield Recognised(member, one[0].id)
        else:
            left.append(member)
    free = {p.id: stems(p.name or p.id) for p in roster.people if p.id not in taken}
    called = [person.name for person in roster.people] + [member.name for member in left]
    names = Counter(form for name in called for form in spellings(name))
    for member in left:
        words = stems(member.name)
        alike = [id for id, own in free.items() if are_alike(own, words)]
        doubts = tuple(dict.fromkeys([*sorted(hits[member]), *alike]))[:MOST_DOUBTS]
        mark = hashlib.sha256(member.subject.encode(errors="replace")).hexdigest()[:4]
        apart = doubts or not member.name or any(names[form] > 1 for form in spellings(member.name))
        # The mark keeps a later roster or download from joining the two by their name.
        label = f"{member.name} (LMS 0{mark})".strip() if apart else member.name
        stem = safe_id(
            member.ids[0] if member.ids and not apart else plain(label).replace(" ", "-")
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
