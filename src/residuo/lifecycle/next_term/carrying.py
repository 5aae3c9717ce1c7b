"""Copying by a list of what may go, so that nothing new in a course goes by oversight."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from ...course.bundled import AUTHORED, RECORD, copy_folder
from ...course.folder import CONFIG, Course
from ...course.scaffold import STARTERS
from ...errors import UsageError
from ...messages.staff import translate
from ...store.database import database_file, open_store
from ...store.facts import Rubric, Source
from ...store.records import AssignmentRecords
from ...sync.feedback import SECRET
from ...term import Term
from ...text.names import is_litter
from ..upgrade.journal import UNDO, is_cut_short
from .rules import CarriedRules, carry_rules
from .settings import carry_settings


@dataclass(frozen=True)
class NextTerm:
    course: Course
    rubrics: list[str]
    rules: CarriedRules
    settings_left: list[str]
    files_left: list[str]


def carry_over(term: Term, home: Path, folder: Path) -> NextTerm:
    """`home` holds the settings file. The copy is built aside, and moved once it is whole."""
    old, target = term.course, folder.resolve()
    if target.is_relative_to(old.root):
        raise UsageError(translate("terminal.next_term.inside", folder=folder))
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(translate("course.not_empty", folder=folder))
    if is_cut_short(old.root):
        raise UsageError(translate("terminal.upgrade.cut_short"))
    beside = next(each for each in (target, *target.parents) if each.exists())
    with tempfile.TemporaryDirectory(prefix=".next-term-", dir=beside) as scratch:
        draft = Path(scratch)
        course_id = _next_course_id(old, target)
        settings_left = carry_settings(old, home, draft, term.roster.people, course_id)
        new = Course.open(draft)
        _copy_files(old, new)
        rubrics, rules = _copy_rubrics(term, new), carry_rules(term, new)
        shutil.rmtree(draft / "__pycache__", ignore_errors=True)
        target.mkdir(parents=True, exist_ok=True)
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == CONFIG):
            entry.rename(target / entry.name)
    copied = {entry.name for entry in target.iterdir()} - {"results"}
    left = (entry for entry in old.root.iterdir() if not is_litter(Path(entry.name)))
    files_left = sorted(
        f"{e.name}/" if e.is_dir() else e.name for e in left if e.name not in copied
    )
    return NextTerm(Course.open(target), rubrics, rules, settings_left, files_left)


def _next_course_id(old: Course, folder: Path) -> str:
    """nbgrader's exchange keeps work under that id, and would give this term's to the next."""
    has_collected = any(old.stage("submitted").glob(f"*/*/{SECRET}"))
    if not has_collected and not old.config.get("Exchange"):
        return old.course_id
    words = re.findall(r"\w+", folder.name.lower()) or ["next"]
    return "-".join([old.course_id, *words])


def _copy_files(old: Course, new: Course) -> None:
    for name in *AUTHORED, RECORD:
        copy_folder(old.root / name, new.root / name)
    shutil.rmtree(new.root / UNDO, ignore_errors=True)
    ignored = old.root / ".gitignore"
    (new.root / ".gitignore").write_bytes(
        (ignored if ignored.is_file() else STARTERS / "gitignore.txt").read_bytes()
    )
    # The other folders of source/ are written by `release`.
    classic = set(old.every_assignment).difference(old.assignments)
    for name in classic:
        copy_folder(old.stage("source") / name, new.stage("source") / name)
    if classic:
        for header in old.stage("source").glob("[!.]*.ipynb"):
            shutil.copyfile(header, new.stage("source") / header.name)


def _copy_rubrics(term: Term, new: Course) -> list[str]:
    """Into a new store. Having an author is what keeps the grader's from replacing one."""
    every = term.store.session.scalars(select(Rubric).order_by(Rubric.id))
    last = {(rubric.assignment, rubric.exercise): rubric for rubric in every}
    edited = {
        (name, exercise): rubric
        for (name, exercise), rubric in last.items()
        if rubric.author and name in new.every_assignment
    }
    if edited:
        with open_store(database_file(new)) as store:
            for (name, exercise), each in edited.items():
                AssignmentRecords(store, name).add(
                    Rubric(
                        exercise=exercise,
                        author=Source.TEACHER,
                        deducts=each.deducts,
                        items=each.items,
                    )
                )
    return sorted(
        translate("terminal.next_term.exercise", exercise=exercise, name=name)
        for name, exercise in edited
    )
