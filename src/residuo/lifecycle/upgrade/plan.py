"""What an upgrade does to each file. Nothing here writes or runs anything."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Self

from ...course import bundled
from ...course.bundled import RECORD, STAMP, Files, assignments_in, normal, own_files, with_needs
from ...errors import UsageError
from .merging import merged
from .origins import bundled_in, likely_base

OFFERED = f"{RECORD}/offered"  # our version of each file that stayed hers

Contents = Mapping[str, bytes | None]  # None for a file that is not to exist


class Outcome(StrEnum):
    UPDATED = "updated"
    MERGED = "merged"
    ADDED = "added"
    REMOVED = "removed"
    KEPT = "kept"  # though we removed it
    CONFLICT = "conflict"
    HELD = "held back"


WRITTEN = Outcome.UPDATED, Outcome.MERGED, Outcome.ADDED, Outcome.REMOVED
UNSETTLED = Outcome.CONFLICT, Outcome.HELD


@dataclass(frozen=True)
class Step:
    outcome: Outcome
    content: bytes | None = None  # what is written, if anything is
    reason: str = ""


@dataclass(frozen=True)
class Plan:
    hers: Files
    base: Files
    ours: Files
    names: Collection[str]  # the bundled assignments that she has, or is adding
    held: Mapping[str, str] = field(default_factory=dict)  # why, by path

    @classmethod
    def read(cls, root: Path, add: Collection[str] = (), resolved: Collection[str] = ()) -> Self:
        ours = bundled.shipped()
        # Her data can be large, and is none of our business.
        hers = bundled.read_files(root, lambda p: p in ours or p.endswith((".py", ".md", ".ipynb")))
        plain = {path: normal(content) for path, content in hers.items()}
        if (root / STAMP).is_file():
            base = {path: normal(old) for path, old in bundled.read_files(root / RECORD).items()}
            hers |= bundled.read_files(root, (base.keys() - hers.keys()).__contains__)
        else:
            base = likely_base(plain, ours)
        names = [name for name in bundled_in(plain, base) if name in assignments_in(hers)]
        bundled.require_shipped(ours, add)
        for name in add:
            if name in assignments_in(hers) or own_files(hers.keys() - base.keys(), name):
                raise UsageError(f"This course already has an assignment called {name}.")
        for path in with_needs(ours, own_files(ours, *add)) - hers.keys():
            base.pop(path, None)  # she asks for it again, so it no longer counts as deleted
        for path in resolved:
            if path not in ours or not (root / OFFERED / path).is_file():
                raise UsageError(f"No upgrade has left a conflict in {path}, or held it back.")
            base[path] = normal((root / OFFERED / path).read_bytes())
        return cls(hers, base, ours, [*names, *add])

    @cached_property
    def tracked(self) -> set[str]:
        """The paths that are ours to change: not those of an assignment that she has dropped."""
        dropped = set(assignments_in(self.base)).difference(self.names)
        retired = set(self.names).difference(assignments_in(self.ours))  # her term may need it
        given = self.base.keys() - own_files(self.base, *dropped, *retired)
        in_use = (given & self.hers.keys()) | own_files(self.ours, *self.names)
        return given | with_needs(self.ours, in_use)

    @cached_property
    def steps(self) -> dict[str, Step]:
        steps = {path: step for path in self.tracked & self.ours.keys() if (step := self._of(path))}
        gone = (self.tracked - self.ours.keys()) & self.hers.keys()
        unwanted = gone - self.edited - self.held.keys()
        after = self._with(steps)
        used = with_needs(after, after.keys() - unwanted)
        for path in gone:
            why = "you edited it" if path in self.edited else "another file imports it"
            steps[path] = Step(Outcome.KEPT, reason=why) if path in used else Step(Outcome.REMOVED)
        steps |= {path: Step(Outcome.HELD, reason=why) for path, why in self.held.items()}
        return dict(sorted(steps.items()))

    def _of(self, path: str) -> Step | None:
        base, hers, ours = self.base.get(path), self.hers.get(path), self.ours[path]
        if hers is None:
            return Step(Outcome.ADDED, ours) if base is None else None
        if base is None:
            clash = Step(Outcome.CONFLICT, reason="a file of yours has the name of a new one")
            return None if normal(hers) == ours else clash
        if (content := merged(base, hers, ours)) is None:
            return Step(Outcome.CONFLICT, reason="you and we changed the same lines")
        outcome = Outcome.MERGED if path in self.edited else Outcome.UPDATED
        return None if content == hers else Step(outcome, content)

    def _with(self, steps: Mapping[str, Step]) -> dict[str, bytes]:
        written = {p: s.content for p, s in steps.items() if s.outcome in WRITTEN}
        files = {**self.hers, **{p: c for p, c in written.items() if p not in self.held}}
        return {path: content for path, content in files.items() if content is not None}

    @cached_property
    def edited(self) -> set[str]:
        """What she changed, deleted or wrote herself."""
        hers = {path: normal(content) for path, content in self.hers.items()}
        return {path for path in {*hers, *self.base} if hers.get(path) != self.base.get(path)}

    @cached_property
    def unlike_ours(self) -> set[str]:
        """The paths that will not be as we ship them."""
        return self.edited | (self.steps.keys() - self.changes.keys())

    @cached_property
    def changes(self) -> Contents:
        """To her files."""
        return {path: step.content for path, step in self.steps.items() if step.outcome in WRITTEN}

    @cached_property
    def after(self) -> Files:
        return self._with(self.steps)

    @property
    def unsettled(self) -> list[str]:
        return [path for path, step in self.steps.items() if step.outcome in UNSETTLED]

    def files_of(self, name: str) -> set[str]:
        """All that an assignment is made from, before or after."""
        states = self.hers, self.after, *[self.ours] * (name in self.names)
        return {path for files in states for path in with_needs(files, own_files(files, name))}

    @cached_property
    def affected(self) -> list[str]:
        """The assignments that change, her own among them."""
        return [n for n in assignments_in(self.after) if self.files_of(n) & self.changes.keys()]

    def record(self, root: Path) -> Contents:
        """A file that stays hers keeps its base, so that the next upgrade tries it again."""
        stay = self.steps.keys() - self.changes.keys()
        base = {**self.base, **{path: self.ours.get(path) for path in self.tracked - stay}}
        return {
            **{f"{RECORD}/{path}": content for path, content in base.items()},
            **{f"{OFFERED}/{path}": None for path in bundled.read_files(root / OFFERED)},
            **{f"{OFFERED}/{path}": self.ours.get(path) for path in self.unsettled},
            STAMP: bundled.stamp(self.ours),
        }


def last_offer(root: Path) -> str:
    return (root / STAMP).read_text("utf-8", "replace") if (root / STAMP).is_file() else ""


def obstacle(root: Path) -> str | None:
    """Why this release's files are no upgrade for the course."""
    if root == bundled.BUNDLED.resolve() or (root / "src" / "residuo" / "course").is_dir():
        return "This is Residuo's own copy of the assignments. Make a course with `residuo init`."
    offered, running = (
        [*map(int, re.findall(r"\d+", text.partition(" ")[0])[:3])]
        for text in (last_offer(root), bundled.stamp({}).decode())
    )
    if offered > running:
        return "This course has the assignments of a newer Residuo. Install that one first."
    return None
