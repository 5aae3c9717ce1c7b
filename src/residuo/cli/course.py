"""Commands for a course over time: starting it, upgrading it, and its next term."""

import difflib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..course.bundled import assignments_in, normal
from ..course.folder import Course
from ..course.scaffold import make_course
from ..errors import UsageError
from ..lifecycle.upgrade import journal
from ..lifecycle.upgrade.plan import OFFERED, Outcome, Plan, obstacle
from ..store.lock import locked
from . import show
from .authoring import Lang, Language
from .options import JOBS, Jobs, here, launcher_for, opened

if TYPE_CHECKING:
    from ..lifecycle.upgrade.upgrading import Upgrade

app = typer.Typer()
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]


@app.command()
def init(
    folder: Folder,
    assignment: Annotated[
        list[str] | None, typer.Option("-a", "--assignment", help="By default, all.")
    ] = None,
    empty: Annotated[bool, typer.Option("--empty", help="Take no assignment.")] = False,
    lang: Lang = Language.es,
) -> None:
    """Make a course, with all of the bundled assignments, some or none."""
    if empty and assignment:
        raise UsageError("Give -a or --empty, not both.")
    course = make_course(folder, lang, names=[] if empty else assignment or None)
    if empty:
        show.say(f"Made a course in {course.root}, with no assignment.")
        show.say("Go there, and make one with `residuo new NAME --from NOTEBOOK`.")
        show.say("`residuo upgrade --add NAME` brings in a bundled one.")
    else:
        show.say(f"Made a course in {course.root}, with: {', '.join(course.assignments)}.")
        show.say("Go there, and run `residuo release` for the students' notebooks.")


@app.command()
def upgrade(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the files and scores, and change none.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Show each file's changes too.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take the last upgrade back.")] = False,
    add: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Bring in a bundled assignment.")
    ] = None,
    resolved: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Your version of a conflicting file is final."),
    ] = None,
    jobs: Jobs = JOBS,
) -> None:
    """Bring this release's fixes into the course's bundled assignments, keeping your edits."""
    course = Course.open(Path.cwd())  # not `here`, which would advise this very command
    if undo:
        if dry_run or diff or add or resolved:
            raise UsageError("--undo takes no other option.")
        raise typer.Exit(_undo(course))
    if reason := obstacle(course.root):
        raise UsageError(reason)
    with launcher_for(course, own_code=True) as launcher, opened(course) as term:
        from ..lifecycle.upgrade import upgrading

        request = upgrading.Request(add or (), [p.as_posix() for p in resolved or ()], dry_run)
        with show.progress("Trying the new files") as advance:
            done = upgrading.upgrade(term, request, launcher, jobs, advance)
    _files(done.plan, dry_run, diff)
    _moves(done)
    _next_steps(course, done, dry_run)
    raise typer.Exit(bool(done.plan.unsettled))


@app.command()
def next_term(folder: Folder) -> None:
    """Copy the course for a new term: assignments, rubrics and rules, but no student or date."""
    from ..lifecycle.next_term.carrying import carry_over
    from ..messages.staff import translate

    with opened(here()) as term:
        made = carry_over(term, Path.cwd(), folder)
    names = ", ".join(made.course.every_assignment) or "no assignment"
    show.say(f"Made the next term in {made.course.root}, with a new seed and: {names}.")
    if made.rubrics:
        show.say(f"Rubrics edited on the site came along: {', '.join(made.rubrics)}.")
    for heading, rules in (
        ("Rules made in Review came along", made.rules.kept),
        ("These lost a hint that may name a student or a date", made.rules.without_hint),
        ("These rules cannot apply in another term, and stay behind", made.rules.left),
    ):
        if rules:
            show.say(f"{heading}: {', '.join(rules)}.")
    show.say("Left behind: students, their work and grades, personal links and the link to an LMS.")
    for kind, left in ("settings", made.settings_left), ("files", made.files_left):
        if left:
            show.say(f"Also left behind, these {kind}: {', '.join(left)}.")
    if made.course.course_id != term.course.course_id:
        show.say(translate("exchange.new_course_id", id=made.course.course_id))
    show.say("Go there, set the new dates, and run `residuo roster FILE` and `residuo release`.")


def _files(plan: Plan, dry_run: bool, diff: bool) -> None:
    if not plan.changes and not plan.unsettled:
        return
    for path, step in plan.steps.items():
        reason = f": {step.reason}" if step.reason else ""
        show.say(f"{step.outcome:<10} {path}{reason}")
    compared = [*plan.changes, *plan.unsettled] if diff else []
    for path in compared:
        # For a file that is left as it was, the teacher has to bring in the upstream change.
        old, new = (plan.local, plan.after) if path in plan.changes else (plan.base, plan.upstream)
        texts = (normal(each.get(path, b"")).decode(errors="replace") for each in (old, new))
        before, after = (text.splitlines() for text in texts)
        titles = path, f"{path} ({plan.steps[path].outcome})"
        for line in difflib.unified_diff(before, after, *titles, lineterm=""):
            show.say(line)
    for path in plan.unsettled:
        if plan.steps[path].outcome is Outcome.CONFLICT:
            stays, is_in = ("would stay", "would be in") if dry_run else ("stays", "is in")
            show.say(f"{path} {stays} as you have it. Our version {is_in} {OFFERED}/{path}.")


def _moves(done: "Upgrade") -> None:
    for name, cause in done.untold.items():
        show.say(f"{name}: cannot tell whose scores would move: {cause}")
    for name, moves in done.moves.items():
        show.moves(name, moves)


def _next_steps(course: Course, done: "Upgrade", dry_run: bool) -> None:
    plan = done.plan
    if not plan.changes and not plan.unsettled:
        show.say("There is nothing to upgrade.")
        if others := [n for n in assignments_in(plan.upstream) if n not in course.every_assignment]:
            show.say(f"`residuo upgrade --add NAME` brings in any of: {', '.join(others)}.")
        return
    if dry_run:
        show.say("No file was changed. To upgrade, run this without --dry-run.")
        return
    if plan.changes:
        show.say("Upgraded. No recorded score has changed yet; `residuo upgrade --undo` goes back.")
    if plan.unsettled:
        show.say(
            f"Take what you want from {OFFERED}/ into each file that stayed yours, then run "
            "`residuo upgrade --resolved FILE`, which also tries again what was held back."
        )
    for name in plan.affected:
        is_due = name not in assignments_in(plan.local) or (course.stage("release") / name).is_dir()
        commands = ["release"] if is_due else []
        if name in done.moves or name in done.untold:
            commands.append("grade")
        if commands:
            show.say(f"Run {', then '.join(f'`residuo {each} {name}`' for each in commands)}.")


def _undo(course: Course) -> bool:
    """Returns whether a file needs attention."""
    with locked(course):
        done = journal.undo(course.root)
    for path in sorted(done.restored):
        show.say(f"restored   {path}")
    for path in sorted(done.merged):
        show.say(f"merged     {path}: it keeps what you edited since")
    for path, earlier in sorted(done.left.items()):
        where = f"The earlier version is in {earlier}" if earlier else "The upgrade had added it"
        show.say(f"{path} stays as you have it, since you edited it afterwards. {where}.")
    check = "`residuo verify`, then " if done.merged or done.left else ""
    show.say(
        f"Took the last upgrade back. Run {check}`residuo release` and `residuo grade` again for "
        "any assignment that you have released or graded since."
    )
    return bool(done.left)
