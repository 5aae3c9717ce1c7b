"""The people of a course: those in roster.csv, and those only seen in a download."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Self

from ..errors import UsageError
from ..messages.staff import translate
from ..text.names import spellings
from .people import Identity, Person, link, merge


@dataclass(frozen=True)
class Roster:
    people: tuple[Person, ...] = ()

    @classmethod
    def gather(
        cls, known: Iterable[Person], folders: Mapping[str, Iterable[str]], listed: Iterable[Person]
    ) -> Self:
        """From those already known, each assignment's folders in submitted/, and the class list."""
        work = defaultdict(list)
        for assignment, owners in folders.items():
            for owner in owners:
                work[owner].append(Identity("folder", assignment, owner))
        people = []
        for person in known:
            found = [identity for id in person.ids for identity in work.pop(id, [])]
            people.append(replace(person, identities=(*person.identities, *found)))
        people = link(people, [Person(id, tuple(found), (id,)) for id, found in work.items()])[0]
        return cls(tuple(link(people, [replace(person, enrolled=True) for person in listed])[0]))

    @property
    def enrolled(self) -> list[Person]:
        """Those in roster.csv, or in a course of a linked LMS."""
        return [person for person in self.people if person.enrolled]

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
        return any(id != person.id for found in alike for id in found)

    def identify(self, seen: Sequence[Person]) -> tuple[Self, list[Person]]:
        """The roster with what a download or a worksheet teaches, and who each of `seen` is."""
        people, found = link(self.people, seen)
        return type(self)(tuple(people)), found

    def enrolling(self, ids: Iterable[str]) -> Self:
        theirs = {self.person(id).id for id in ids}
        return type(self)(
            tuple(replace(p, enrolled=True) if p.id in theirs else p for p in self.people)
        )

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
        if text in self._by_id:
            return [self._by_id[text]]
        found = dict(self._by_label.get(("label", text.casefold()), {}))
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
    return [*person.ids, *person.values("id"), *person.values("email")]
