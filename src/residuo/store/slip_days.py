"""Where each student's slip days go: to their late work, in the order of their due dates.

Nothing is stored, so an extension or an excuse gives the days back for later assignments.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from typing import NamedTuple

from .groups import Allotment, Work
from .people import Person
from .policy import Policy
from .records import AssignmentRecords
from .roster import Roster
from .schedule import due_for
from .student_grades import student_grade

Assignments = Callable[[], Iterable[tuple[AssignmentRecords, Policy]]]


class _Assignment(NamedTuple):
    records: AssignmentRecords
    policy: Policy
    works: dict[str, Work]  # by the person's id


class SlipDays:
    """The term's slip days as the facts now stand. It reads no assignment until it is asked."""

    def __init__(self, allowance: int, roster: Roster, assignments: Assignments) -> None:
        self.allowance, self._roster, self._read_assignments = allowance, roster, assignments
        self._used: dict[tuple[str, str], int] = {}  # by assignment and person

    def used_by(self, person: Person) -> dict[str, int]:
        """How many each assignment has taken, for those that took any."""
        used = {name: self._used_in(name, person) for _, name in self._in_order(person)}
        return {name: days for name, days in used.items() if days}

    def left(self, person: Person) -> int:
        return self.allowance - sum(self.used_by(person).values())

    def left_for(self, name: str, person: Person, due: datetime) -> int:
        """Those that the assignments due before this one have left. Ties go by name."""
        earlier = (other for at, other in self._in_order(person) if (at, other) < (due, name))
        used = sum(self._used_in(other, person) for other in earlier if other != name)
        return self.allowance - used

    def _in_order(self, person: Person) -> list[tuple[datetime, str]]:
        """The due date and name of each assignment in which they have work."""
        found = []
        for name, (records, policy, works) in self._assignments.items():
            work = works.get(person.id)
            if work and work.attempt and (due := due_for(records, policy, work.members)):
                found.append((due, name))
        return sorted(found)

    def _used_in(self, name: str, person: Person) -> int:
        if (name, person.id) not in self._used:
            records, policy, works = self._assignments[name]
            self._used[name, person.id] = student_grade(records, policy, works[person.id]).slip_days
        return self._used[name, person.id]

    @cached_property
    def _assignments(self) -> dict[str, _Assignment]:
        """Those in which lateness costs points."""
        found = {}
        for records, policy in self._read_assignments():
            if policy.per_day:
                own = replace(policy, slip_days_left=partial(self.left_for, records.name))
                works = Allotment(records, self._roster, own).works()
                by_id = {id: work for work in works for id in work.person.ids}
                found[records.name] = _Assignment(records, own, by_id)
        return found
