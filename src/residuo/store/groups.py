"""Whose work each attempt is: its owner's, or that of every member of a group."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..text.names import plain, spellings, squashed
from .facts import Attempt, AttemptReview, GradeOverride, Membership, Run, Source, Timing
from .lateness import when
from .people import Person
from .policy import Policy
from .records import AssignmentRecords
from .roster import Roster

LARGEST_TEAM = 8  # more than this in a roster's group may well be a section of the class
_DEFAULT = {"default group", "grupo por defecto", "grupo predeterminado", "grupo default"}


def group_key(name: str) -> str:
    """Equal for two spellings of one group. Moodle names its default one in the user's language."""
    return "defaultgroup" if plain(name) in _DEFAULT else "".join(name.casefold().split())


class Groups:
    """Some groups' names, and how to find one as a file's name has it."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = {group_key(name): name for name in names if name}
        self._squashed = defaultdict(list)
        for name in self.names.values():
            self._squashed[squashed(name)].append(name)

    def called(self, text: str) -> str:
        """Empty if it is no group's name."""
        alike = self._squashed.get(squashed(text), []) if squashed(text) else []
        return self.names.get(group_key(text)) or (alike[0] if len(alike) == 1 else "")


@dataclass(frozen=True)
class Work:
    """What one person has in an assignment."""

    student: str  # the id that they go by in it
    person: Person
    members: tuple[Person, ...]  # only themselves, unless it is a group's
    attempts: tuple[Attempt, ...]  # more than one if it is not known which counts
    group: str = ""
    unsure: bool = False  # another member's submission may be meant for them too
    chosen: bool = False  # the attempt is the best of several, each of which has its own marks

    @property
    def attempt(self) -> Attempt | None:
        return self.attempts[0] if len(self.attempts) == 1 else None

    @property
    def owners(self) -> set[str]:
        """Every id under which a fact about it may be recorded."""
        return {*(id for p in self.members for id in p.ids), *(a.owner for a in self.attempts)}


def memberships(records: AssignmentRecords, roster: Roster) -> tuple[dict[str, str], Source]:
    """Each person's group by id, and who says so: Moodle if it does, or else the roster."""
    facts = records.every(Membership)
    source = Source.WORKSHEET if any(f.source is Source.WORKSHEET for f in facts) else Source.ROSTER
    groups = {roster.person(f.person).id: f.group for f in facts if f.source is source}
    return {id: group for id, group in groups.items() if group}, source


class Allotment:
    def __init__(self, records: AssignmentRecords, roster: Roster, policy: Policy) -> None:
        self.records, self.roster, self.policy = records, roster, policy
        group_of, self.source = memberships(records, roster)
        self.groups = Groups(group_of.values() if policy.groups is not False else ())
        self.members: dict[str, list[Person]] = defaultdict(list)
        for id, name in group_of.items() if self.groups.names else ():
            self.members[self.groups.called(name)].append(roster.person(id))
        self.signed: dict[str, list[Attempt]] = defaultdict(list)  # with a group's name
        self.own: dict[str, list[Attempt]] = defaultdict(list)
        for owner, attempt in records.current.items():
            person, group = roster.person(owner), self.groups.called(attempt.signed)
            theirs = (
                attempt.signed in person.values("id")
                or spellings(attempt.signed) & person.spellings
            )
            if group and (self.source is Source.WORKSHEET or not (person.enrolled and theirs)):
                self.signed[group].append(attempt)
            else:
                self.own[person.id].append(attempt)

    @cached_property
    def in_groups(self) -> bool | None:
        """Whether this is group work; None if the submissions leave that open."""
        if self.policy.groups is not None:
            return self.policy.groups
        if any(self.signed.values()) or self.source is Source.WORKSHEET:
            return True
        teams = [name for name, members in self.members.items() if 1 < len(members) <= LARGEST_TEAM]
        counts = Counter(min(len(self._counting(self._of_group(name))), 2) for name in teams)
        if any(len(members) > LARGEST_TEAM for members in self.members.values()):
            return False
        if any(attempt.is_from_site for own in self.own.values() for attempt in own):
            return None if teams else False  # a guess would show students each other's work
        if counts[1] <= counts[2]:
            return None if self._once_shared(teams) else False
        return True if not counts[2] and counts[1] >= counts[0] else None

    def _once_shared(self, teams: Sequence[str]) -> bool:
        """Whether it was graded as group work, before other members also submitted."""
        handed = [
            sorted(self._counting(self._of_group(name)), key=lambda a: a.id) for name in teams
        ]
        second = min((own[1].recorded for own in handed if own[1:]), default=None)
        runs = [self.records.of(Run, own[0].id)[:1] for own in handed if own]
        graded = sum(run.recorded < second for found in runs for run in found) if second else 0
        return bool(graded) and 2 * graded >= len(teams)

    def works(self) -> list[Work]:
        """Of everyone who is enrolled, has work or has a override, in the order of their ids."""
        ruled = (override.person for override in self.records.every(GradeOverride))
        reviewed = (review.owner for review in self.records.every(AttemptReview))
        people = [*self.roster.enrolled, *map(self.roster.person, [*self.own, *ruled, *reviewed])]
        works = {person.id: self._alone(person) for person in people}
        for name, members in self.members.items() if self.in_groups is not False else ():
            attempts = self._counting(self._of_group(name))
            for person in members if self.in_groups or attempts else ():
                if self.in_groups:
                    found = Work(self._id(person), person, tuple(members), attempts, name)
                    works[person.id] = found
                elif not self.own.get(person.id):
                    works[person.id] = Work(self._id(person), person, (person,), (), unsure=True)
        return sorted(works.values(), key=lambda work: work.student)

    def _alone(self, person: Person) -> Work:
        return Work(
            self._id(person), person, (person,), self._counting(self.own.get(person.id, ()))
        )

    def _id(self, person: Person) -> str:
        """Their folder's. Canvas's files can make a group's name one of a member's ids."""
        ids = [attempt.owner for attempt in self.own.get(person.id, ())]
        return next(
            (id for id in (*ids, *person.ids) if id in ids or not self.groups.called(id)), person.id
        )

    def _of_group(self, name: str) -> list[Attempt]:
        owned = (attempt for p in self.members[name] for attempt in self.own.get(p.id, ()))
        return [*self.signed.get(name, ()), *owned]

    def _counting(self, attempts: Sequence[Attempt]) -> tuple[Attempt, ...]:
        """Copies of one submission count once, as the earliest."""
        times: Mapping[int, float] = {
            attempt.id: at.timestamp()
            for attempt in attempts
            if len(attempts) > 1
            and (at := when(self.records.of(Timing, attempt.id), self.policy).at)
        }
        distinct: dict[frozenset[str], Attempt] = {}
        for attempt in sorted(attempts, key=lambda a: (times.get(a.id, float("inf")), a.id)):
            distinct.setdefault(frozenset(attempt.files.values()), attempt)
        return tuple(distinct.values())
