"""A course with its store open: what every workflow that reads or records facts works on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..course.folder import Course
from ..lms.class_lists import read_roster
from ..lms.submitted import student_folders
from ..store.database import Store
from ..store.groups import Allotment
from ..store.ledger import Ledger
from ..store.policy import Policy
from ..store.roster import Roster
from ..store.standings import Standing, standings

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
    ledgers: dict[str, Ledger] = field(default_factory=dict)  # those that are up to date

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

    def policy(self, ledger: Ledger) -> Policy:
        return Policy.read(self.course, ledger.name)

    def allotment(self, ledger: Ledger) -> Allotment:
        return Allotment(ledger, self.roster, self.policy(ledger))

    def standings(self, ledger: Ledger) -> list[Standing]:
        return standings(ledger, self.roster, self.policy(ledger))
