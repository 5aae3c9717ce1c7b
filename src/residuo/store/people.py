"""Telling which known student a file or a row is about, without ever guessing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

from ..text.names import Namer, plain, safe_id, section_key, spellings
from ..text.sections import section_keys


class Identity(NamedTuple):
    """Something other than a name that identifies a student.

    Within a scope (a roster's column, one Moodle assignment) two values are two people. An empty
    scope is unknown, and sets nobody apart. The kinds are:

    - "id", "email", "canvas", "moodle" and "group", as lists and downloads give them;
    - "name": another name that an LMS has for them;
    - "folder": the id under which they have work in the assignment that is its scope;
    - "given": the same, but by the teacher's word, so the id may be someone else's;
    - "former": one of their `ids` that they no longer go by;
    - "apart": the id of someone who, the teacher has said, is another person.
    """

    kind: str
    scope: str
    value: str


@dataclass(frozen=True)
class Person:
    """A student; or, with no `ids` yet, what one file or row says about one.

    Facts name a person by any of their `ids`, so none of those is ever reused for someone else.
    """

    name: str = ""
    identities: tuple[Identity, ...] = ()
    ids: tuple[str, ...] = ()  # several when work came in before it was known to be one person's
    listed: bool = False  # in the roster
    group: str = ""  # in the roster
    section: str = ""  # as a list gives it, so it may name several
    was_listed: bool = False  # now or earlier
    roster_id: str = ""  # set only if their id in the roster is among the `ids` of someone else
    in_lms: bool | None = None  # whether in a linked course; None if they have no account there

    @property
    def id(self) -> str:
        return self.ids[0]

    @property
    def shown_id(self) -> str:
        """The id by which the teacher knows them."""
        return self.roster_id or self.id

    @property
    def current_ids(self) -> list[str]:
        former = self.values("former")
        return [id for id in self.ids if id not in former]

    @property
    def email(self) -> str:
        """The latest one, if they have any."""
        return "".join(self.values("email")[-1:])

    @property
    def enrolled(self) -> bool:
        return self.listed or bool(self.in_lms)

    @property
    def dropped(self) -> bool:
        return not self.enrolled and (self.was_listed or self.in_lms is False)

    @property
    def has_work(self) -> bool:
        return bool(self.values("folder"))

    @cached_property
    def spellings(self) -> frozenset[str]:
        mailboxes = (email.partition("@")[0] for email in self.values("email"))
        return spellings(self.name).union(*map(spellings, mailboxes))

    def is_in(self, sections: Iterable[str]) -> bool:
        """Whether they are in any of these. An empty name stands for having no section."""
        return not section_keys(self.section).isdisjoint(map(section_key, sections))

    def values(self, kind: str, scope: str | None = None) -> list[str]:
        return [k.value for k in self.identities if k.kind == kind and scope in (None, k.scope)]

    def adding(self, *identities: Identity) -> Self:
        """With these as the latest of its identities."""
        if not identities:
            return self
        others = (identity for identity in self.identities if identity not in identities)
        return replace(self, identities=(*others, *dict.fromkeys(identities)))

    def without(self, is_unwanted: Callable[[Identity], bool]) -> Self:
        kept = (identity for identity in self.identities if not is_unwanted(identity))
        return replace(self, identities=tuple(kept))

    def as_stored(self) -> Self:
        """Without what the attempts and the LMS's accounts already say."""
        if not self.has_work and self.in_lms is None:
            return self
        return replace(self.without(lambda identity: identity.kind == "folder"), in_lms=None)


class Match(NamedTuple):
    """The known people whom one file or row may be about, by their places among them."""

    certain: set[int]  # by an id, an email address or an LMS's number
    by_name: set[int]  # by nothing but a name that no other student has
    name_is_shared: bool


def participant(assignment: str, number: str) -> Identity:
    return Identity("moodle", assignment, number)


def canvas_user(number: str) -> Identity:
    return Identity("canvas", "user", number)


def id_key(id: str) -> str:
    """Equal for two ways of typing one id. Spreadsheets drop leading zeros."""
    return id.casefold().lstrip("0")


def link(known: Sequence[Person], seen: Sequence[Person]) -> tuple[list[Person], list[Person]]:
    """Returns everyone, after learning from one download or worksheet, and who each `seen` is."""
    people = dict(enumerate(known))
    merged_into: dict[int, int] = {}

    def current(index: int) -> int:
        return current(merged_into[index]) if index in merged_into else index

    taken = Namer(id for person in (*known, *seen) for id in person.ids)
    places = []
    for new, (one, match) in enumerate(zip(seen, matches(known, seen), strict=True)):
        same = {current(index) for index in match.certain | match.by_name}
        if sum(people[index].has_work for index in same) > 1:  # too much to rest on a name
            same = {current(index) for index in match.certain}
        if same:
            place, *others = sorted(same)
            merged_into.update(dict.fromkeys(others, place))
            people[place] = merge([people[place], *map(people.pop, others), one])
        else:
            place = len(known) + new
            people[place] = replace(one, ids=one.ids or (new_id(one, match.name_is_shared, taken),))
        places.append(place)
    return list(people.values()), [people[current(place)] for place in places]


def matches(known: Sequence[Person], seen: Sequence[Person]) -> Iterator[Match]:
    """Compares each of `seen` with the known people."""
    by_name = index_by(known, lambda person: person.spellings)
    seen_by_name = index_by(seen, lambda person: person.spellings)
    for one, certain in zip(seen, _certain_matches(known, seen), strict=True):
        if any(len(seen_by_name[form]) > 1 for form in one.spellings):
            yield Match(certain=certain, by_name=set(), name_is_shared=True)
            continue
        alike = {index for form in one.spellings for index in by_name[form]}
        candidates = [one, *(known[index] for index in alike | certain)]
        if any(differ(a, b) for a, b in combinations(candidates, 2)):
            yield Match(certain=certain, by_name=set(), name_is_shared=True)
        else:
            yield Match(certain=certain, by_name=alike - certain, name_is_shared=False)


def _certain_matches(known: Sequence[Person], seen: Sequence[Person]) -> Iterator[set[int]]:
    by_handle = index_by(known, _handles)
    by_number = index_by(known, lambda person: person.values("moodle"))
    uses = Counter(handle for one in seen for handle in _handles(one))
    for one in seen:
        numbered = (index for number in one.values("moodle") for index in by_number[number])
        same = {index for index in numbered if _same_participant(one, known[index])}
        for handle in _handles(one):
            holders = [i for i in by_handle[handle] if not _number_reused(handle, one, known[i])]
            if uses[handle] == 1 and len(holders) == 1:
                same.update(holders)
        yield _at_most_one_student(one, same, known)


def _at_most_one_student(one: Person, same: set[int], known: Sequence[Person]) -> set[int]:
    """Where a record's ids and addresses point to two people, only its name can choose."""
    if not any(are_two_people(known[a], known[b]) for a, b in combinations(same, 2)):
        return same
    named = {index for index in same if one.spellings & known[index].spellings}
    return named if len(named) == 1 else set()


def index_by(
    people: Sequence[Person], terms: Callable[[Person], Iterable[Hashable]]
) -> defaultdict[Hashable, list[int]]:
    """The places of the people who have each term."""
    index = defaultdict(list)
    for place, person in enumerate(people):
        for term in terms(person):
            index[term].append(place)
    return index


def _handles(person: Person) -> set[Identity]:
    """The keys under which a person is found. An id is one whichever column or file gave it."""
    ids = person.current_ids
    typed = (*(person.values("id") or ids), *person.values("email"))
    handles = {
        identity
        for identity in person.identities
        if identity.kind in ("canvas", "moodle", "group") and identity.scope
    }
    handles.update(Identity("id", "exact", id) for id in typed)
    handles.update(Identity("id", "", id_key(id)) for id in (*typed, *ids))
    return handles


def _number_reused(handle: Identity, a: Person, b: Person) -> bool:
    """Row numbers, other courses' ids and Moodle's group numbers repeat under other names."""
    if not handle.value.isdigit():
        return False
    if handle.kind == "moodle":
        return bool(a.name and b.name) and _words_of(a).isdisjoint(_words_of(b))
    return have_unrelated_names(a, b)


def have_unrelated_names(a: Person, b: Person) -> bool:
    """Whether both have full names, with no word in common."""
    return " " in a.name and " " in b.name and _words_of(a).isdisjoint(_words_of(b))


def _words_of(person: Person) -> set[str]:
    names = person.name, *person.values("name")
    return {word for name in names for word in (*plain(name).split(), *spellings(name))}


def _same_participant(a: Person, b: Person) -> bool:
    """A worksheet imported as the roster does not say which assignment its numbers belong to."""
    shared = (set(x.values("moodle", "")) & set(y.values("moodle")) for x, y in ((a, b), (b, a)))
    return bool(a.spellings & b.spellings) and any(shared)


def are_two_people(a: Person, b: Person) -> bool:
    """Whether each has had a place in the class, or the teacher has set them apart."""
    if (a.enrolled or a.was_listed) and (b.enrolled or b.was_listed):
        return True
    return any(id in y.ids for x, y in ((a, b), (b, a)) for id in x.values("apart"))


def differ(a: Person, b: Person) -> bool:
    """Whether anything shows that two records of one name are of two people."""

    def scopes(identities: Iterable[Identity]) -> set[tuple[str, str]]:
        return {(each.kind, each.scope) for each in identities if each.scope}

    compared = scopes(a.identities) & scopes(b.identities)
    agreed = scopes(set(a.identities) & set(b.identities))
    return are_two_people(a, b) or compared != agreed


def merge(people: Sequence[Person]) -> Person:
    """One person from several records, of which the last is the newest."""
    named = max(people[::-1], key=lambda p: (bool(p.name), p.enrolled, " " in p.name))
    # An id that the teacher has settled stays. Otherwise the one with work under it comes first.
    ordered = sorted(people, key=lambda p: (not p.values("former"), not p.has_work))
    by_standing = sorted(people, key=lambda person: not person.enrolled)
    accounts = [person.in_lms for person in people if person.in_lms is not None]
    return Person(
        name=named.name,
        identities=_all_identities(people, named.name),
        ids=tuple(dict.fromkeys(id for person in ordered for id in person.ids)),
        listed=any(person.listed for person in people),
        group=next((person.group for person in people if person.listed), ""),
        section=next((person.section for person in by_standing if person.section), ""),
        was_listed=any(person.was_listed for person in people),
        roster_id=next((person.roster_id for person in people if person.roster_id), ""),
        in_lms=any(accounts) if accounts else None,
    )


def _all_identities(people: Sequence[Person], name: str) -> tuple[Identity, ...]:
    """Those of all the records, with their other names, and with each Moodle number once."""
    found = [identity for person in people for identity in person.identities]
    found += [Identity("name", "", p.name) for p in people if p.name not in ("", name)]
    placed = {participant("", each.value) for each in found if each.kind == "moodle" and each.scope}
    return tuple(each for each in dict.fromkeys(found) if each not in placed)


def new_id(person: Person, name_is_shared: bool, taken: Namer) -> str:
    """Makes an id that nobody has, from the person's own id if there is one, or else their name."""
    name = plain(person.name).replace(" ", "-")[:45]
    choices = person.values("id")
    if name and not name_is_shared:
        choices.append(name)
    choices += [email.partition("@")[0] for email in person.values("email")]
    numbers = person.values("moodle") + person.values("canvas")
    choices += [f"{name or 'participant'}-{number}" for number in numbers]
    stem = safe_id(choices[0] if choices else name)
    return taken.claim(stem, lambda count: f"{stem}-{count}")
