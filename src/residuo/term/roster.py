"""The students of a course: those in roster.csv, and those only seen in a download."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Self

from ..course.folder import Course
from ..errors import UsageError
from .class_lists import ClassList
from .names import plain, spellings
from .people import Key, Person, link
from .store import lms_folder, load_items, save_items
from .tables import Table, defuse, save

ROSTER = "roster.csv"


@dataclass(frozen=True)
class Roster:
    people: tuple[Person, ...] = ()

    @classmethod
    def load(cls, course: Course) -> Self:
        people = _remembered(course)
        # Read each time, because instructors edit it.
        if (course.root / ROSTER).exists():
            people = _enrol(people, _listed(course.root / ROSTER))
        return cls(tuple(people))

    def save(self, course: Course) -> None:
        # Folders are looked up on loading, because anyone may add or delete them.
        people = [
            replace(person, keys=tuple(key for key in person.keys if key.kind != "folder"))
            for person in self.people
        ]
        save_items(lms_folder(course) / "students.json", people)

    @property
    def enrolled(self) -> list[Person]:
        """Those in roster.csv."""
        return [person for person in self.people if person.enrolled]

    @cached_property
    def _by_id(self) -> dict[str, Person]:
        return {id: person for person in self.people for id in person.ids}

    def person(self, student: str) -> Person:
        return self._by_id.get(student) or Person(ids=(student,))

    def name_of(self, student: str) -> str:
        return self.person(student).name or student

    def missing(self, submitted_ids: Iterable[str]) -> list[str]:
        """The names of those in the roster who have not submitted."""
        submitted = set(submitted_ids)
        absent = (person for person in self.enrolled if submitted.isdisjoint(person.ids))
        return sorted((self.name_of(person.id) for person in absent), key=plain)

    def identify(self, seen: Sequence[Person]) -> tuple[Self, list[Person]]:
        """The roster with what a download or a worksheet teaches, and who each of `seen` is."""
        people, found = link(self.people, seen)
        return type(self)(tuple(people)), found

    def called(self, text: str) -> list[Person]:
        """Those who have this id, email address or full name."""
        text = unicodedata.normalize("NFC", text.strip())
        if text in self._by_id:
            return [self._by_id[text]]
        return [
            person
            for person in self.people
            if text.casefold() in map(str.casefold, _labels(person))
            or spellings(text) & person.spellings
        ]

    def find(self, text: str) -> Person:
        """The one student whom an instructor means."""
        found = self.called(text)
        if len(found) == 1:
            return found[0]
        if found:
            ids = ", ".join(person.id for person in found)
            raise UsageError(f"{len(found)} students are called {text!r}. Use an id: {ids}.")
        labels = [label for person in self.people for label in (person.name, *_labels(person))]
        close = get_close_matches(text, labels, n=1)
        advice = f"Did you mean {close[0]!r}?" if close else "Add them with `residuo roster FILE`."
        raise UsageError(f"No student {text!r} is in the roster or has submitted. {advice}")


def import_roster(course: Course, file: Path) -> Roster:
    """Make FILE the class list. Students whose work is already in keep their ids."""
    listed = _listed(file)
    if not listed:
        raise UsageError(f"{file.name} lists no students under its header.")
    roster = Roster(tuple(_enrol(_remembered(course), listed)))
    rows = [[p.id, p.name, "".join(p.values("email")[-1:])] for p in roster.enrolled]
    target = course.root / ROSTER
    if target.exists():  # it may be the instructor's own file, with more columns
        save(lms_folder(course) / "previous-roster.csv", target.read_bytes())
    roster.save(course)
    cells = [[defuse(cell) for cell in row] for row in rows]
    Table(target, [["student", "name", "email"], *cells]).write(target)
    return roster


def folder_of(course: Course, person: Person, assignment: str) -> Path:
    """Where the student's work is, or else where it goes."""
    folders = [course.work("submitted", id, assignment) for id in person.ids]
    return next(filter(Path.is_dir, folders), folders[0])


def _labels(person: Person) -> list[str]:
    return [*person.ids, *person.values("id"), *person.values("email")]


def _remembered(course: Course) -> list[Person]:
    """Everyone seen so far, also in folders that nbgrader or the instructor filled."""
    work = defaultdict(list)
    for folder in sorted(course.stage("submitted").glob("[!.]*/[!.]*/")):
        work[folder.parent.name].append(Key("folder", folder.name, folder.parent.name))
    begun = {key.scope for keys in work.values() for key in keys}
    people = []
    for person in load_items(lms_folder(course) / "students.json", Person):
        # Deleting an assignment's submissions undoes a download taken in under the wrong name.
        keys = [
            key._replace(scope="") if key.kind == "moodle" and key.scope not in begun else key
            for key in person.keys
        ]
        keys += [key for id in person.ids for key in work.pop(id, [])]
        people.append(replace(person, keys=tuple(keys), enrolled=False))
    work.pop("__MACOSX", None)
    return link(people, [Person(id, tuple(keys), (id,)) for id, keys in work.items()])[0]


def _enrol(people: Sequence[Person], listed: Sequence[Person]) -> list[Person]:
    return link(people, [replace(person, enrolled=True) for person in listed])[0]


def _listed(file: Path) -> list[Person]:
    sheet = ClassList.read(file)
    first_rows: dict[Key, int] = {}
    students = sheet.students()
    for row, person in students.items():
        own = [key for key in person.keys if key.kind != "email"] or list(person.keys)
        key = own[0] if own else Key("name", "", plain(person.name))
        first = first_rows.setdefault(key, row)
        if first != row and not (own and plain(students[first].name) == plain(person.name)):
            raise UsageError(
                f"{sheet.table.where(row)}: {key.value!r} is also in row {first + 1}. "
                "Give each student an id or an email address of their own."
            )
    return [students[row] for row in first_rows.values()]
