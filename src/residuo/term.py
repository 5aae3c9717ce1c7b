"""A course with its store open: what all code that reads or records facts works on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .course.folder import Course
from .integrations.class_lists import read_roster
from .integrations.submitted import student_folders
from .store.database import Store
from .store.groups import Allotment
from .store.policy import Policy
from .store.records import AssignmentRecords
from .store.roster import Roster
from .store.student_grades import StudentGrade, student_grades

ROSTER = "roster.csv"


class Remark(NamedTuple):
    text: str
    attention: bool = False  # the command then ends with status 1


@dataclass
class Term:
    course: Course
    store: Store
    remarks: list[Remark] = field(default_factory=list)
    roster: Roster = field(default_factory=Roster)
    folders: dict[str, dict[str, Path]] = field(default_factory=dict)  # by assignment and owner
    open_records: dict[str, AssignmentRecords] = field(
        default_factory=dict
    )  # those that are up to date

    def read_people(self, listed: Path | None = None) -> None:
        """Takes in the folders of submitted/, and roster.csv or a list that is to replace it."""
        self.learn(self.gather_people(listed))

    def gather_people(self, listed: Path | None = None) -> Roster:
        file = listed or self.course.root / ROSTER
        self.folders = student_folders(self.course)
        enrolled = read_roster(file) if listed or file.exists() else []
        known, accounts = self.store.people(), self.store.accounts()
        ids = {id for person in known for id in person.ids}
        new = {person.id: person for person, _ in accounts if person.id not in ids}
        roster = Roster.gather([*known, *new.values()], self.folders, enrolled)
        return roster if listed else roster.enrolling(p.id for p, active in accounts if active)

    def learn(self, roster: Roster) -> None:
        self.roster = roster
        self.store.save_people(roster.people)

    def tell(self, text: str, attention: bool = False) -> None:
        self.remarks.append(Remark(text, attention))

    @property
    def needs_attention(self) -> bool:
        return any(remark.attention for remark in self.remarks)

    def policy(self, records: AssignmentRecords) -> Policy:
        return Policy.read(self.course, records.name)

    def allotment(self, records: AssignmentRecords) -> Allotment:
        return Allotment(records, self.roster, self.policy(records))

    def student_grades(self, records: AssignmentRecords) -> list[StudentGrade]:
        return student_grades(records, self.roster, self.policy(records))
