"""What a file's name says of it, and what helps to read that name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from ...store.facts import Flag
from ...store.groups import Groups, group_key
from ...store.people import Identity, Person
from ...store.roster import Roster
from .files import File, Skipped

# What a student may hand in by mistake, as opposed to a class list or a README.
HANDED_IN = re.compile(r"(?i).*\.(ipynb(\.\w+)?|pdf|html?|py|docx?|odt|zip|rar|7z|gz|png|jpe?g)")


@dataclass(frozen=True)
class Claim:
    who: Person
    file: File
    path: PurePosixPath  # as the student named it
    order: int = 0  # grows from one attempt to the next; 0 if unknown
    at: datetime | None = None  # on the LMS's clock
    flag: Flag | None = None
    number: str = ""  # Moodle's
    is_timestamp: bool = False


Sorted = Sequence[Claim | Skipped]


@dataclass(frozen=True)
class Expected:
    """What the course knows that helps to read the names in one download."""

    assignment: str
    titles: Sequence[str]  # that an LMS may give it
    notebooks: Sequence[str]  # of an assignment written for nbgrader
    other_assignments: Sequence[str]
    source_name: str
    roster: Roster
    groups: Groups
    in_groups: bool  # by Moodle's word
    numbered: Mapping[str, str]  # the groups that have work, by Moodle's number: a name can change
    is_project: bool = False

    def knows(self, name: str) -> bool:
        return bool(self.roster.called(name) or self.groups.called(name))

    def group(self, name: str) -> Person | None:
        """A number beside a group's name is the group's, or one member's, so it names nobody."""
        known = self.groups.called(name)
        if known and (self.in_groups or not any(p.enrolled for p in self.roster.called(name))):
            return as_group(known)
        return None


def as_group(name: str) -> Person:
    return Person(name, (Identity("group", "name", group_key(name)),))


def nobodys(file: File, reason: str) -> Skipped:
    return Skipped(file.label, reason, bool(HANDED_IN.fullmatch(file.path.name)))
