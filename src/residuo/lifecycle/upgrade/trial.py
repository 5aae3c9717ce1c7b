"""Trying a plan in a copy of the course, and holding back what would break an assignment."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path

from ...course.assignment import load_assignment
from ...course.bundled import AUTHORED, assignments_in, copy_folder, digest, needs
from ...course.folder import Course
from ...errors import UsageError
from ...messages.staff import translate
from ...release.verify.proof import verify
from ...sandbox.launcher import Launcher
from .journal import put
from .plan import Contents, Plan


class Health(IntEnum):
    BROKEN = 0
    LOADS = 1
    VERIFIES = 2


@dataclass
class Trial:
    """Loads and verifies assignments in copies of the course, with and without an upgrade."""

    course: Course
    scratch: Path
    launcher: Launcher
    jobs: int
    _known: dict[tuple[str, str], tuple[Health, tuple[str, ...]]] = field(default_factory=dict)

    def copy(self, changes: Contents) -> Course:
        root = Path(tempfile.mkdtemp(dir=self.scratch))
        for name in AUTHORED:
            copy_folder(self.course.root / name, root / name)
        put(root, changes)
        return replace(self.course, root=root)

    def made_safe(self, plan: Plan) -> Plan:
        """What is held back for one assignment may be shared with another, so all go again."""
        while held := next(self._breakages(plan), None):
            plan = replace(plan, held={**plan.held, **held})
        return plan

    def _breakages(self, plan: Plan) -> Iterator[dict[str, str]]:
        planned = self.copy(plan.changes)
        for name in plan.affected:
            files = plan.files_of(name)
            # What is just as we ship it verifies, but local settings or data may not suit it.
            if not files & plan.unlike_upstream and not _load_faults(planned, name):
                continue
            health, faults = self._health(plan, name, plan.changes)
            is_new = name not in assignments_in(plan.local)
            if health < Health.VERIFIES and (is_new or health < self._health(plan, name, {})[0]):
                why = translate(
                    "terminal.upgrade.no_verify" if health else "terminal.upgrade.no_load",
                    name=name,
                    fault=faults[0],
                )
                changed = files & plan.changes.keys()
                yield dict.fromkeys(changed if is_new else _suspects(plan, changed, faults), why)

    def _health(self, plan: Plan, name: str, changes: Contents) -> tuple[Health, tuple[str, ...]]:
        state = plan.after if changes else plan.local
        key = name, digest({path: state[path] for path in plan.files_of(name) & state.keys()})
        if key not in self._known:
            course = self.copy(changes)
            if faults := _load_faults(course, name):
                health = Health.BROKEN
            else:
                faults = verify(course, name, self.launcher, self.jobs).faults
                health = Health.LOADS if faults else Health.VERIFIES
            self._known[key] = health, tuple(f.replace(f"{course.root}/", "") for f in faults)
        return self._known[key]


def _load_faults(course: Course, name: str) -> tuple[str, ...]:
    try:
        load_assignment(course, name)
    except UsageError as error:
        return (str(error),)
    return ()


def _suspects(plan: Plan, changed: set[str], faults: tuple[str, ...]) -> set[str]:
    """The fewest that may be to blame. If it still fails without them, the next round widens."""
    local = plan.unlike_upstream
    named = {path for path in changed if path in faults[0]}
    used = {need for path in local for need in needs(plan.after, path)}
    users = {path for path in changed if needs(plan.after, path) & local}
    return named or changed & local or changed & (used | users) or changed
