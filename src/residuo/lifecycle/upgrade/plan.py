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
from ...messages.staff import translate
from .merging import merged
from .origins import bundled_in, likely_base

OFFERED = f"{RECORD}/offered"  # the upstream version of each file that was left as it was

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
    """An upgrade, worked out from the local files, their base and the upstream files."""

    local: Files
    base: Files
    upstream: Files
    names: Collection[str]  # the bundled assignments that the course has, or is adding
    held: Mapping[str, str] = field(default_factory=dict)  # why, by path

    @classmethod
    def read(cls, root: Path, add: Collection[str] = (), resolved: Collection[str] = ()) -> Self:
        upstream = bundled.shipped()
        # The course's own data can be large, and no upgrade changes it.
        local = bundled.read_files(
            root, lambda p: p in upstream or p.endswith((".py", ".md", ".ipynb"))
        )
        plain = {path: normal(content) for path, content in local.items()}
        if (root / STAMP).is_file():
            base = {path: normal(old) for path, old in bundled.read_files(root / RECORD).items()}
            local |= bundled.read_files(root, (base.keys() - local.keys()).__contains__)
        else:
            base = likely_base(plain, upstream)
        names = [name for name in bundled_in(plain, base) if name in assignments_in(local)]
        bundled.require_shipped(upstream, add)
        for name in add:
            if name in assignments_in(local) or own_files(local.keys() - base.keys(), name):
                raise UsageError(translate("terminal.upgrade.has_already", name=name))
        for path in with_needs(upstream, own_files(upstream, *add)) - local.keys():
            base.pop(path, None)  # it is asked for again, so it no longer counts as deleted
        for path in resolved:
            if path not in upstream or not (root / OFFERED / path).is_file():
                raise UsageError(translate("terminal.upgrade.no_conflict", path=path))
            base[path] = normal((root / OFFERED / path).read_bytes())
        return cls(local, base, upstream, [*names, *add])

    @cached_property
    def tracked(self) -> set[str]:
        """The paths that an upgrade may change: not those of an assignment that was dropped."""
        dropped = set(assignments_in(self.base)).difference(self.names)
        retired = set(self.names).difference(assignments_in(self.upstream))  # a term may need it
        given = self.base.keys() - own_files(self.base, *dropped, *retired)
        in_use = (given & self.local.keys()) | own_files(self.upstream, *self.names)
        return given | with_needs(self.upstream, in_use)

    @cached_property
    def steps(self) -> dict[str, Step]:
        steps = {
            path: step for path in self.tracked & self.upstream.keys() if (step := self._of(path))
        }
        gone = (self.tracked - self.upstream.keys()) & self.local.keys()
        unwanted = gone - self.edited - self.held.keys()
        after = self._with(steps)
        used = with_needs(after, after.keys() - unwanted)
        for path in gone:
            why = (
                translate("terminal.upgrade.edited")
                if path in self.edited
                else translate("terminal.upgrade.imported")
            )
            steps[path] = Step(Outcome.KEPT, reason=why) if path in used else Step(Outcome.REMOVED)
        steps |= {path: Step(Outcome.HELD, reason=why) for path, why in self.held.items()}
        return dict(sorted(steps.items()))

    def _of(self, path: str) -> Step | None:
        base, local, upstream = self.base.get(path), self.local.get(path), self.upstream[path]
        if local is None:
            return Step(Outcome.ADDED, upstream) if base is None else None
        if base is None:
            clash = Step(Outcome.CONFLICT, reason=translate("terminal.upgrade.namesake"))
            return None if normal(local) == upstream else clash
        if (content := merged(base, local, upstream)) is None:
            return Step(Outcome.CONFLICT, reason=translate("terminal.upgrade.same_lines"))
        outcome = Outcome.MERGED if path in self.edited else Outcome.UPDATED
        return None if content == local else Step(outcome, content)

    def _with(self, steps: Mapping[str, Step]) -> dict[str, bytes]:
        written = {p: s.content for p, s in steps.items() if s.outcome in WRITTEN}
        files = {**self.local, **{p: c for p, c in written.items() if p not in self.held}}
        return {path: content for path, content in files.items() if content is not None}

    @cached_property
    def edited(self) -> set[str]:
        """The paths that the teacher has changed, deleted or added."""
        local = {path: normal(content) for path, content in self.local.items()}
        return {path for path in {*local, *self.base} if local.get(path) != self.base.get(path)}

    @cached_property
    def unlike_upstream(self) -> set[str]:
        """The paths that will not be as we ship them."""
        return self.edited | (self.steps.keys() - self.changes.keys())

    @cached_property
    def changes(self) -> Contents:
        """What is written to the course's files."""
        return {path: step.content for path, step in self.steps.items() if step.outcome in WRITTEN}

    @cached_property
    def after(self) -> Files:
        return self._with(self.steps)

    @property
    def unsettled(self) -> list[str]:
        return [path for path, step in self.steps.items() if step.outcome in UNSETTLED]

    def files_of(self, name: str) -> set[str]:
        """All that an assignment is made from, before or after."""
        states = [self.local, self.after]
        if name in self.names:
            states.append(self.upstream)
        return {path for files in states for path in with_needs(files, own_files(files, name))}

    @cached_property
    def affected(self) -> list[str]:
        """The assignments that change, the course's own among them."""
        return [n for n in assignments_in(self.after) if self.files_of(n) & self.changes.keys()]

    def record(self, root: Path) -> Contents:
        """A file that is left as it was keeps its base, so that the next upgrade tries it again."""
        stay = self.steps.keys() - self.changes.keys()
        base = {**self.base, **{path: self.upstream.get(path) for path in self.tracked - stay}}
        return {
            **{f"{RECORD}/{path}": content for path, content in base.items()},
            **{f"{OFFERED}/{path}": None for path in bundled.read_files(root / OFFERED)},
            **{f"{OFFERED}/{path}": self.upstream.get(path) for path in self.unsettled},
            STAMP: bundled.stamp(self.upstream),
        }


def last_offer(root: Path) -> str:
    return (root / STAMP).read_text("utf-8", "replace") if (root / STAMP).is_file() else ""


def obstacle(root: Path) -> str | None:
    """Why this release's files are no upgrade for the course."""
    if root == bundled.BUNDLED.resolve() or (root / "src" / "residuo" / "course").is_dir():
        return translate("terminal.upgrade.own_copy")
    offered, running = (
        [*map(int, re.findall(r"\d+", text.partition(" ")[0])[:3])]
        for text in (last_offer(root), bundled.stamp({}).decode())
    )
    if offered > running:
        return translate("terminal.upgrade.newer")
    return None
