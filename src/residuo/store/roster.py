"""A course's people: those in the roster, those who left it, and those seen in a download."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Self

from ..errors import UsageError
from ..messages.staff import translate
from ..text.names import section_key, spellings
from ..text.sections import section_names
from .people import Identity, Person, link, merge

Place = tuple[str, str]  # of some work: its assignment, and the id that it is under


@dataclass(frozen=True)
class Roster:
    """Everyone whom the course knows, and how to find one of them."""

    people: tuple[Person, ...] = ()

    @classmethod
    def gather(
        cls, known: Iterable[Person], work: Iterable[Place], recorded: Collection[Place]
    ) -> Self:
        """Finds whose each piece of `work` is. The store already has attempts for the `recorded`.

        An id that nobody has becomes a new person, unless it is a known student's name or address.
        """
        roster = cls(tuple(known))
        found: dict[str, list[Identity]] = defaultdict(list)
        unknown: dict[str, list[Identity]] = defaultdict(list)
        for assignment, owner in work:
            folder = Identity("folder", assignment, owner)
            is_new = (assignment, owner) not in recorded
            if holder := roster.recipient(assignment, owner):
                found[holder.id].append(folder)
            elif is_new and (holder := roster.successor(owner)):
                found[holder.id] += [folder, Identity("given", assignment, owner)]
            elif holder := roster._by_id.get(owner):
                found[holder.id].append(folder)
            else:
                unknown[owner].append(folder)
        people = [person.adding(*found[person.id]) for person in roster.people]
        if unknown:
            seen = [Person(name=id, identities=tuple(unknown[id]), ids=(id,)) for id in unknown]
            people, _ = link(people, seen)
        return cls(tuple(people))

    @cached_property
    def enrolled(self) -> list[Person]:
        """Those in the roster, or in a course of a linked LMS."""
        return [person for person in self.people if person.enrolled]

    @cached_property
    def sections(self) -> list[str]:
        """The names of those that enrolled students are in."""
        return section_names(person.section for person in self.enrolled)

    def has_section(self, name: str) -> bool:
        return bool(name.strip()) and any(person.is_in([name]) for person in self.enrolled)

    def section_called(self, name: str) -> str:
        """The section that an instructor means, as the roster spells it."""
        if not self.has_section(name):
            unknown = translate("sections.unknown", section=name)
            raise UsageError(f"{unknown} {self.sections_in_words()}")
        return next((own for own in self.sections if section_key(own) == section_key(name)), name)

    def sections_in_words(self) -> str:
        if not self.sections:
            return translate("sections.none_known")
        return translate("sections.known", sections="; ".join(self.sections))

    def with_sections(self, by_id: Mapping[str, str]) -> Self:
        people = (replace(p, section=by_id[p.id]) if p.id in by_id else p for p in self.people)
        return type(self)(tuple(people))

    @property
    def listed(self) -> list[Person]:
        return [person for person in self.people if person.listed]

    @cached_property
    def _given(self) -> dict[str, dict[str, Person]]:
        """Who has been given work, by its assignment and the id that it is under."""
        given: dict[str, dict[str, Person]] = defaultdict(dict)
        for person in self.people:
            for kind, assignment, owner in person.identities:
                if kind == "given":
                    given[assignment][owner] = person
        return dict(given)

    @cached_property
    def _by_id(self) -> dict[str, Person]:
        return {id: person for person in self.people for id in person.ids}

    @cached_property
    def _by_label(self) -> dict[tuple[str, str], dict[str, Person]]:
        index: dict[tuple[str, str], dict[str, Person]] = defaultdict(dict)
        for person in self.people:
            for label in _labels(person):
                index["label", label.casefold()][person.id] = person
            for form in person.spellings:
                index["name", form][person.id] = person
        return index

    def person(self, student: str) -> Person:
        return self._by_id.get(student) or Person(ids=(student,))

    def name_of(self, student: str) -> str:
        return self.person(student).name or student

    def has_namesake(self, person: Person) -> bool:
        alike = (self._by_label.get(("name", form), {}) for form in person.spellings)
        return any(id not in person.ids for found in alike for id in found)

    def identify(self, seen: Sequence[Person]) -> tuple[Self, list[Person]]:
        """The roster with what a download or a worksheet teaches, and who each of `seen` is."""
        people, found = link(self.people, seen)
        return type(self)(tuple(people)), found

    def recipient(self, assignment: str, owner: str) -> Person | None:
        """The student to whom the teacher has given the work under this id, if any."""
        return self._given.get(assignment, {}).get(owner)

    def successor(self, id: str) -> Person | None:
        """The student who has this id now, if another student's earlier records are under it."""
        earlier = self._by_id.get(id)
        if not earlier or id in earlier.current_ids:
            return None
        holders = self._by_label.get(("label", id.casefold()), {}).values()
        return next((person for person in holders if person is not earlier), None)

    def has_given_away(self, person: Person) -> bool:
        """Whether some work under the id that this person goes by is now someone else's."""
        recipients = (self.recipient(assignment, person.id) for assignment in self._given)
        return any(other and other.id not in person.ids for other in recipients)

    def within(self, assignment: str) -> Self:
        """The people as one assignment sees them: given work brings its id to its student."""
        given = self._given.get(assignment)
        if not given:
            return self
        people = []
        for person in self.people:
            own = [id for id in person.ids if given.get(id, person) is person]
            received = [id for id in person.values("given", assignment) if id not in own]
            if len(own) == len(person.ids) and not received:
                people.append(person)
            elif own:
                seen = person.adding(*(Identity("former", "", id) for id in received))
                people.append(replace(seen, ids=(*own, *received)))
        return type(self)(tuple(people))

    def with_accounts(self, accounts: Iterable[tuple[str, bool]]) -> Self:
        """Notes who has an account in a linked LMS, and whether any of theirs is active."""
        active: dict[str, bool] = {}
        for id, is_active in accounts:
            holder = self.person(id).id
            active[holder] = active.get(holder, False) or is_active
        people = (replace(p, in_lms=active[p.id]) if p.id in active else p for p in self.people)
        return type(self)(tuple(people))

    def replacing(self, old: Iterable[Person], new: Iterable[Person]) -> Self:
        """A copy in which the `new` people stand where the first of the `old` stood."""
        gone = {person.id for person in old}
        places = (place for place, person in enumerate(self.people) if person.id in gone)
        first = next(places, len(self.people))
        later = (person for person in self.people[first:] if person.id not in gone)
        return type(self)((*self.people[:first], *new, *later))

    def merging(self, id: str, into: str) -> Self:
        """A teacher has said that these two are one person, who keeps the second's name."""
        first, second = self.person(id), self.person(into)
        others = (person for person in self.people if person.id not in (first.id, second.id))
        joined = merge([second, replace(first, name="")]) if first.id != second.id else second
        return type(self)((*others, joined))

    def unnumbered(self, assignment: str, ids: Iterable[str]) -> Self:
        """These people's Moodle numbers are not those of participants in this assignment."""
        theirs, people = {self.person(id).id for id in ids}, []
        for person in self.people:
            kept = (
                i._replace(scope="") if i[:2] == ("moodle", assignment) else i
                for i in person.identities
            )
            people.append(
                replace(person, identities=tuple(kept)) if person.id in theirs else person
            )
        return type(self)(tuple(people))

    def numbered_otherwise(self, assignment: str, seen: Sequence[Person]) -> int:
        """How many of `seen` have another participant number here, if none has the same.

        Moodle numbers the participants anew for each assignment, which gives a mix-up away.
        """
        known = {
            (f, n) for p in self.people for n in p.values("moodle", assignment) for f in p.spellings
        }
        names = {form for form, _ in known}
        if any(
            (f, n) in known for one in seen for n in one.values("moodle") for f in one.spellings
        ):
            return 0
        return sum(
            bool(one.values("moodle")) and not names.isdisjoint(one.spellings) for one in seen
        )

    def called(self, text: str) -> list[Person]:
        """Those who have this id, email address or full name."""
        text = unicodedata.normalize("NFC", text.strip())
        if person := self.successor(text) or self._by_id.get(text):
            return [person]
        found = dict(self._by_label.get(("label", text.casefold()), {}))
        if exact := [person for person in found.values() if person.roster_id == text]:
            return exact
        for form in sorted(spellings(text)):
            found |= self._by_label.get(("name", form), {})
        return list(found.values())

    def find(self, text: str) -> Person:
        """The one student whom an instructor means."""
        found = self.called(text)
        if len(found) == 1:
            return found[0]
        if found:
            ids = ", ".join(person.id for person in found[:20])
            raise UsageError(translate("roster.namesakes", n=len(found), name=repr(text), ids=ids))
        labels = [label for person in self.people for label in (person.name, *_labels(person))]
        close = get_close_matches(text, labels, n=1)
        advice = (
            translate("roster.did_you_mean", name=repr(close[0]))
            if close
            else translate("roster.add")
        )
        raise UsageError(translate("roster.unknown", name=repr(text), advice=advice))


def _labels(person: Person) -> list[str]:
    return [*person.current_ids, *person.values("id"), *person.values("email")]
