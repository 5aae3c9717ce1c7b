"""Where each student's slip days go: to their late work, in the order of their due dates.

Nothing is stored, so an extension or an excuse gives the days back for later assignments.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial

from .facts import CellComment, ManualScore, RegradeRequest
from .groups import Allotment
from .people import Person
from .policy import Policy
from .records import AssignmentRecords
from .roster import Roster
from .schedule import due_for
from .student_grades import slip_days_used

Assignments = Callable[[], Iterable[tuple[AssignmentRecords, Policy]]]


class _Assignment:
    """One in which lateness costs points, with whose work is whose when it was last looked at."""

    def __init__(self, records: AssignmentRecords, policy: Policy, roster: Roster) -> None:
        self.records, self.policy = records, policy
        self._facts_seen = len(records.news)
        works = Allotment(records, roster, policy).works()
        self.works = {id: work for work in works for id in work.person.ids}
        # One member's balance then decides which attempt counts, and so bears on the others'.
        self.ties_people = policy.best and any(work.group for work in works)

    def owners_of_news(self) -> set[str | None]:
        """Whom the facts since the last call are about, with None for everyone.

        What the answers are worth matters only where it decides which attempt counts.
        """
        news = self.records.news[self._facts_seen :]
        self._facts_seen += len(news)
        ignored = () if self.policy.best else (ManualScore, RegradeRequest, CellComment)
        return {self.records.whose(fact) for fact in news if not isinstance(fact, ignored)}


class SlipDays:
    """The term's slip days. It reads no assignment until it is asked."""

    def __init__(self, allowance: int, roster: Roster, assignments: Assignments) -> None:
        self.allowance, self._roster, self._read_assignments = allowance, roster, assignments
        self.version = object()  # a new one whenever someone's balance may have changed
        self._loaded: dict[str, _Assignment] | None = None
        # What has been worked out, by person.
        self._order: dict[str, list[tuple[datetime, str]]] = {}
        self._used: dict[str, dict[str, int]] = defaultdict(dict)

    def used_by(self, person: Person) -> dict[str, int]:
        """How many each assignment has taken, for those that took any."""
        used = {name: self._used_in(name, person, due) for due, name in self._in_order(person)}
        return {name: days for name, days in used.items() if days}

    def left(self, person: Person) -> int:
        return self.allowance - sum(self.used_by(person).values())

    def left_for(self, name: str, person: Person, due: datetime) -> int:
        """Those that the assignments due before this one have left. Ties go by name."""
        earlier = (each for each in self._in_order(person) if each < (due, name))
        used = sum(self._used_in(other, person, at) for at, other in earlier if other != name)
        return self.allowance - used

    def catch_up(self) -> None:
        """Forgets what it has worked out for the people on whom any new fact bears."""
        for name, old in list((self._loaded or {}).items()):
            owners = old.owners_of_news()
            if not owners:
                continue
            self.version = object()
            new = self._assignments[name] = _Assignment(old.records, old.policy, self._roster)
            are_tied = any(each.ties_people for each in (old, *self._assignments.values()))
            if None in owners or are_tied:
                self._loaded, self._order, self._used = None, {}, defaultdict(dict)
                return
            for id in old.works.keys() | new.works.keys():
                work = new.works.get(id)
                if not work or work != old.works.get(id) or not owners.isdisjoint(work.owners):
                    self._order.pop(id, None)
                    self._used.pop(id, None)

    def _in_order(self, person: Person) -> list[tuple[datetime, str]]:
        """The due date and name of each assignment in which they have work."""
        if person.id not in self._order:
            found = []
            for name, each in self._assignments.items():
                work = each.works.get(person.id)
                due = work and work.attempt and due_for(each.records, each.policy, work.members)
                if due:
                    found.append((due, name))
            self._order[person.id] = sorted(found)
        return self._order[person.id]

    def _used_in(self, name: str, person: Person, due: datetime) -> int:
        used, assignment = self._used[person.id], self._assignments[name]
        if name not in used:
            work = assignment.works[person.id]
            used[name] = slip_days_used(assignment.records, assignment.policy, work, due)
        return used[name]

    @property
    def _assignments(self) -> dict[str, _Assignment]:
        if self._loaded is None:
            found = {}
            for records, policy in self._read_assignments():
                if policy.per_day:
                    own = replace(policy, slip_days_left=partial(self.left_for, records.name))
                    found[records.name] = _Assignment(records, own, self._roster)
            self._loaded = found
        return self._loaded
