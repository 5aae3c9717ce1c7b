"""Telling which known student a file or a row is about, without ever guessing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from ..text.names import Namer, plain, safe_id, spellings


class Identity(NamedTuple):
    """Something other than a name that identifies a student.

    Within a scope (a roster's column, one Moodle assignment) two values are two people. An empty
    scope is unknown, and sets nobody apart.
    """

    kind: str  # "id", "email", "canvas", "moodle", "group", "folder" or an LMS's other "name"
    scope: str
    value: str


@dataclass(frozen=True)
class Person:
    """A student; or, with no `ids` yet, what one file or row says about one."""

    name: str = ""
    identities: tuple[Identity, ...] = ()
    ids: tuple[str, ...] = ()  # several when work came in before it was known to be one person's
    enrolled: bool = False
    group: str = ""  # in roster.csv

    @property
    def id(self) -> str:
        return self.ids[0]

    @cached_property
    def spellings(self) -> frozenset[str]:
        mailboxes = (email.partition("@")[0] for email in self.values("email"))
        return spellings(self.name).union(*map(spellings, mailboxes))

    def values(self, kind: str, scope: str | None = None) -> list[str]:
        return [k.value for k in self.identities if k.kind == kind and scope in (None, k.scope)]


def participant(assignment: str, number: str) -> Identity:
    return Identity("moodle", assignment, number)


def canvas_user(number: str) -> Identity:
    return Identity("canvas", "user", number)


def link(known: Sequence[Person], seen: Sequence[Person]) -> tuple[list[Person], list[Person]]:
    """Everyone, after learning from one download or list; and who each of `seen` is."""
    people = dict(enumerate(known))
    merged_into: dict[int, int] = {}

    def current(index: int) -> int:
        return current(merged_into[index]) if index in merged_into else index

    taken = Namer(id for person in (*known, *seen) for id in person.ids)
    places = []
    for new, (one, (same, shared)) in enumerate(zip(seen, _matches(known, seen), strict=True)):
        place, *others = sorted({current(index) for index in same}) or [len(known) + new]
        if same:
            merged_into.update(dict.fromkeys(others, place))
            people[place] = merge([people[place], *map(people.pop, others), one])
        else:
            people[place] = replace(one, ids=one.ids or (_new_id(one, shared, taken),))
        places.append(place)
    return list(people.values()), [people[current(place)] for place in places]


def _matches(known: Sequence[Person], seen: Sequence[Person]) -> Iterable[tuple[set[int], bool]]:
    """For each one seen: the known people it is, and whether others share its name."""
    by_handle = _index(known, _handles)
    by_name = _index(known, lambda person: person.spellings)
    seen_by_name = _index(seen, lambda person: person.spellings)
    by_number = _index(known, lambda person: person.values("moodle"))
    uses = Counter(handle for one in seen for handle in _handles(one))
    for one in seen:
        numbered = (index for number in one.values("moodle") for index in by_number[number])
        same = {index for index in numbered if _same_participant(one, known[index])}
        for handle in (handle for handle in _handles(one) if uses[handle] == 1):
            holders = [i for i in by_handle[handle] if not _number_reused(handle, one, known[i])]
            if len(holders) == 1:
                same.update(holders)
        if sum(known[index].enrolled for index in same) > 1:  # two rows are two people
            same = {index for index in same if one.spellings & known[index].spellings}
            same = same if len(same) == 1 else set()
        if any(len(seen_by_name[form]) > 1 for form in one.spellings):
            yield same, True
            continue
        alike = {index for form in one.spellings for index in by_name[form]}
        group = [one, *(known[index] for index in alike | same)]
        shared = any(_differ(a, b) for a, b in combinations(group, 2))
        yield (same if shared else same | alike), shared


def _index(
    people: Sequence[Person], terms: Callable[[Person], Iterable[Hashable]]
) -> defaultdict[Hashable, list[int]]:
    index = defaultdict(list)
    for place, person in enumerate(people):
        for term in terms(person):
            index[term].append(place)
    return index


def _handles(person: Person) -> set[Identity]:
    """The keys under which a person is found. An id is one whichever column or file gave it."""
    typed = (*(person.values("id") or person.ids), *person.values("email"))
    return (
        {
            key
            for key in person.identities
            if key.kind in ("canvas", "moodle", "group") and key.scope
        }
        | {Identity("id", "exact", id) for id in typed}
        # Spreadsheets drop leading zeros.
        | {Identity("id", "", id.casefold().lstrip("0")) for id in (*typed, *person.ids)}
    )


def _number_reused(handle: Identity, a: Person, b: Person) -> bool:
    """Row numbers, other courses' ids and Moodle's group numbers repeat under other names."""
    named = bool(a.name and b.name) if handle.kind == "moodle" else " " in a.name and " " in b.name
    return handle.value.isdigit() and named and _words_of(a).isdisjoint(_words_of(b))


def _words_of(person: Person) -> set[str]:
    names = person.name, *person.values("name")
    return {word for name in names for word in (*plain(name).split(), *spellings(name))}


def _same_participant(a: Person, b: Person) -> bool:
    """A worksheet imported as the roster does not say which assignment its numbers belong to."""
    shared = (set(x.values("moodle", "")) & set(y.values("moodle")) for x, y in ((a, b), (b, a)))
    return bool(a.spellings & b.spellings) and any(shared)


def _differ(a: Person, b: Person) -> bool:
    scopes = {key[:2] for key in a.identities if key.scope} & {key[:2] for key in b.identities}
    return not scopes <= {key[:2] for key in set(a.identities) & set(b.identities)}


def merge(people: Sequence[Person]) -> Person:
    """One person from several records, of which the last is the newest."""
    named = max(people[::-1], key=lambda p: (bool(p.name), p.enrolled, " " in p.name))
    keys = dict.fromkeys(key for person in people for key in person.identities)
    others = (person.name for person in people if person.name not in ("", named.name))
    keys |= dict.fromkeys(Identity("name", "", name) for name in others)
    placed = {participant("", key.value) for key in keys if key.kind == "moodle" and key.scope}
    with_work_first = sorted(people, key=lambda person: not person.values("folder"))
    return Person(
        named.name,
        tuple(key for key in keys if key not in placed),
        tuple(dict.fromkeys(id for person in with_work_first for id in person.ids)),
        any(person.enrolled for person in people),
        next((person.group for person in people if person.enrolled), ""),
    )


def _new_id(person: Person, name_is_shared: bool, taken: Namer) -> str:
    name = plain(person.name).replace(" ", "-")[:45]
    mailboxes = [email.partition("@")[0] for email in person.values("email")]
    numbers = person.values("moodle") + person.values("canvas")
    apart = [*mailboxes, *(f"{name or 'participant'}-{number}" for number in numbers)]
    choices = [*person.values("id"), *([name] if name and not name_is_shared else []), *apart, name]
    stem = safe_id(choices[0])
    return taken.claim(stem, lambda count: f"{stem}-{count}")
