"""An upgrade from start to end: plan it, try it, see whose scores move, and write it."""

import shutil
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from ...course.confinement import way_out
from ...errors import UsageError
from ...grading.pool import local_pool
from ...grading.preview import Move, preview_moves
from ...judge.autograder import open_autograder
from ...messages.staff import translate
from ...sandbox.guards import missing_confinement
from ...sandbox.launcher import Launcher
from ...sync.opening import current
from ...term import Term
from . import journal
from .plan import Plan
from .trial import Trial


@dataclass(frozen=True)
class Request:
    add: Collection[str] = ()
    resolved: Collection[str] = ()
    dry_run: bool = False


@dataclass(frozen=True)
class Upgrade:
    plan: Plan
    moves: dict[str, list[Move]] = field(default_factory=dict)  # by assignment with graded work
    untold: dict[str, str] = field(default_factory=dict)  # why its moves are not known


def upgrade(
    term: Term,
    request: Request,
    launcher: Launcher,
    jobs: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Upgrade:
    """An open term holds the lock, and has read an older format while its graders were in place."""
    root = term.course.root
    if journal.is_cut_short(root):
        if request.dry_run:
            raise UsageError(translate("terminal.upgrade.cut_short"))
        journal.undo(root)  # so that the plan, the moves and a later undo are of the whole
    plan = Plan.read(root, request.add, request.resolved)
    for name in set(request.add).intersection(term.course.every_assignment):
        source = term.course.stage("source") / name
        raise UsageError(translate("terminal.upgrade.overwrites", name=name, folder=source))
    scratch = root / ".residuo" / "upgrade"  # in the course, which notebooks cannot read
    scratch.mkdir(parents=True, exist_ok=True)
    try:
        trial = Trial(term.course, scratch, launcher, jobs)
        done = _foreseen(term, trial, trial.made_safe(plan), progress)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    if not request.dry_run:
        if Plan.read(root).local != plan.local:
            raise UsageError(translate("terminal.upgrade.edited_meanwhile"))
        journal.apply(root, {**done.plan.changes, **done.plan.record(root)})
    return done


def _foreseen(
    term: Term, trial: Trial, plan: Plan, progress: Callable[[int, int], None]
) -> Upgrade:
    done, planned = Upgrade(plan), trial.copy(plan.changes)
    missing = None if term.course.settings.allow_unconfined else missing_confinement()
    for name in (name for name in plan.affected if name in term.course.assignments):
        records = current(term, name)
        if not any(map(records.done, records.current.values())):
            continue
        try:
            if missing:
                raise UsageError(translate("terminal.upgrade.unconfined", way_out=way_out(missing)))
            autograder = open_autograder(planned, name)
        except UsageError as error:
            done.untold[name] = str(error)
        else:
            pool = local_pool(autograder, trial.launcher, trial.jobs, pictures=False)
            done.moves[name] = preview_moves(term, records, autograder, pool, progress)
    return done
