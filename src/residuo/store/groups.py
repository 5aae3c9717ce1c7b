"""Whose work each attempt is: its owner's, or that of every member of a group."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..text.names import plain, spellings, squashed
from .facts import (
    Attempt,
    AttemptReview,
    GradeOverride,
    InferredGroupWork,
    Membership,
    Source,
    Timing,
)
from .lateness import when
from .people import Person
from .policy import Policy
from .records import AssignmentRecords
from .roster import Roster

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
    """Shares one assignment's attempts out among students and groups."""

    def __init__(self, records: AssignmentRecords, roster: Roster, policy: Policy) -> None:
        self.records, self.roster, self.policy = records, roster.within(records.name), policy
        group_of, self.source = memberships(records, self.roster)
        self.groups = Groups(group_of.values() if policy.groups is not False else ())
        self.members: dict[str, list[Person]] = defaultdict(list)
        if self.groups.names:
            for id, name in group_of.items():
                self.members[self.groups.called(name)].append(self.roster.person(id))
        self.signed: dict[str, list[Attempt]] = defaultdict(list)  # with a group's name
        self.own: dict[str, list[Attempt]] = defaultdict(list)
        for owner, attempt in records.current.items():
            person, group = self.roster.person(owner), self.groups.called(attempt.signed)
            if group and not self._is_own_name(attempt.signed, person):
                self.signed[group].append(attempt)
            else:
                self.own[person.id].append(attempt)

    def _is_own_name(self, signed: str, person: Person) -> bool:
        """Whether a name that a roster's group has is also that of the student who used it."""
        if self.source is Source.WORKSHEET or not person.enrolled:
            return False
        return signed in person.values("id") or bool(spellings(signed) & person.spellings)

    @cached_property
    def in_groups(self) -> bool | None:
        """Whether this is group work, as the setting or the LMS says. None until one does."""
        if self.policy.groups is not None:
            return self.policy.groups
        layouts = {attempt.layout for attempts in self.signed.values() for attempt in attempts}
        if self.source is Source.WORKSHEET or layouts & {"Moodle", "Canvas"}:
            return True
        if inferred := self.records.every(InferredGroupWork):
            return inferred[-1].in_groups
        has_teams = any(len(members) > 1 for members in self.members.values())
        return None if has_teams or self.signed else False

    @property
    def needs_answer(self) -> bool:
        """Whether the teacher has yet to say if a member's own submission counts for the group."""
        members = (person for people in self.members.values() if people[1:] for person in people)
        return self.in_groups is None and any(person.id in self.own for person in members)

    def works(self) -> list[Work]:
        """Of everyone who is enrolled, has work or has an override, in the order of their ids."""
        overridden = (override.person for override in self.records.every(GradeOverride))
        reviewed = (review.owner for review in self.records.every(AttemptReview))
        others = map(self.roster.person, [*self.own, *overridden, *reviewed])
        people = [*self.roster.enrolled, *others]
        works = {person.id: self._alone(person) for person in people}
        for name, members in self.members.items():
            attempts = self.of_group(name)
            for person in members:
                if self.in_groups or name in self.signed:
                    works[person.id] = Work(
                        student=self._id(person),
                        person=person,
                        members=tuple(members),
                        attempts=attempts,
                        group=name,
                    )
                elif self.in_groups is None and attempts and person.id not in self.own:
                    works[person.id] = replace(self._alone(person), unsure=True)
        return sorted(works.values(), key=lambda work: work.student)

    def _alone(self, person: Person) -> Work:
        return Work(
            self._id(person), person, (person,), self._counting(self.own.get(person.id, ()))
        )

    def _id(self, person: Person) -> str:
        """The id that a person goes by here: that of their folder, if it is a current one."""
        current = person.current_ids
        for attempt in self.own.get(person.id, ()):
            if attempt.owner in current:
                return attempt.owner
        # Canvas's files can make a group's name one of a member's ids.
        return next((id for id in current if not self.groups.called(id)), person.id)

    def of_group(self, name: str) -> tuple[Attempt, ...]:
        """The different submissions that a group and its members have made."""
        owned = (attempt for p in self.members[name] for attempt in self.own.get(p.id, ()))
        return self._counting([*self.signed.get(name, ()), *owned])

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
