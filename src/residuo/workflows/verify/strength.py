"""How strong each grader is: which small changes to the solution would still earn its points."""

import ast
import re
from collections import Counter
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from ...authoring import Exercise
from ...authoring.drawn.likeness import features
from ...authoring.exercises import Kind
from ...course.code import parsed
from ...course.notebooks import solved_notebook
from ...course.solved.answers import assigned
from ...judge.diagnosis.locating import right_edits
from ...judge.notebook_grader import NotebookGrader
from ...protocol.records import Trial
from ...sandbox.launcher import Launcher

# The other kinds of edit add a step or reorder some, and mostly leave the meaning as it was.
SLIPS = (
    "global off-by-one operator sign function keyword axis variable number text extra-call factor"
)
HARMLESS = re.compile(
    r"\b(copy|float|int|list|round|array|asarray|to_numpy|tolist|reset_index|rename|squeeze|item"
    r"|[Ss]eries|[Dd]ata[Ff]rame|numeric_only|observed|n_init|max_?iter|random_state|dtype|name)\b"
)
MOST_TRIED = 400  # edits that pass on the first input


@dataclass(frozen=True)
class Strength:
    exercise: str
    caught: int = 0
    passing: tuple[str, ...] = ()
    drawn: tuple[tuple[str, int], ...] | None = None  # of a plot: what is compared, by kind


def strengths(notebook_grader: NotebookGrader, launcher: Launcher, jobs: int) -> list[Strength]:
    exercises = [
        e
        for e in notebook_grader.assignment.exercises
        if e.kind in (Kind.FUNCTION, Kind.VARIABLE, Kind.PLOT)
    ]
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(partial(_strength, notebook_grader, launcher), exercises))


def _strength(notebook_grader: NotebookGrader, launcher: Launcher, exercise: Exercise) -> Strength:
    if exercise.kind is Kind.PLOT:
        panels = notebook_grader.key(exercise).rights[0][0] or ()
        kinds = Counter(feature.kind for panel in panels for feature in features(panel))
        return Strength(exercise.id, drawn=tuple(kinds.items()))
    solved = solved_notebook(notebook_grader.assignment)
    with notebook_grader.asking(launcher, solved, exercise) as (session, question):
        assert question.cell is not None
        version, cases = question.cell, question.key.arguments
        lines = _lines_behind(session.script.cells[question.cell], exercise.names)
        if exercise.kind is Kind.FUNCTION:
            version = len(session.versions(exercise.names[0])) - 1
        smallest = cases.index(min(cases, key=len)) if cases else 0
        tried = [
            (trial, is_right)
            for trial, is_right in right_edits(session, question, version, smallest, MOST_TRIED)
            if _is_slip(trial) and (cases or trial.line in lines)
        ]
    passing = dict.fromkeys(_worded(trial) for trial, is_right in tried if is_right)
    return Strength(exercise.id, sum(not is_right for _, is_right in tried), tuple(passing))


def _lines_behind(cell: str, names: Collection[str]) -> set[str]:
    """Those that have a part in the answer."""
    source, live, lines = parsed(cell), set(names), set[str]()
    for statement in source.statements[::-1]:
        step = parsed(ast.unparse(statement))
        if live & step.binds.union(*assigned([statement])):
            live |= step.needs
            own = source.text.split("\n")[statement.lineno - 1 : statement.end_lineno]
            lines.update(map(str.strip, own))
    return lines


def _is_slip(trial: Trial) -> bool:
    """Not an edit of letter case, or of what only converts, names or tunes, or one that adds."""
    old, _, new = trial.change.casefold().partition("\n\n")
    adds = trial.kind in ("sign", "factor") and len(new) > len(old)
    tunes = re.search(rf"{HARMLESS.pattern}(=|\(|\(.*, ){re.escape(old)}(?!\w)", trial.line)
    same = new.replace(", axis=0", "").replace("axis=0", "").replace("+=", "=") == old
    converts = sorted(HARMLESS.findall(old)) != sorted(HARMLESS.findall(new))
    return trial.kind in SLIPS.split() and not (adds or tunes or same or converts or "\n" in old)


def _worded(trial: Trial) -> str:
    old, _, new = trial.change.partition("\n\n")
    start = next((at for at, (a, b) in enumerate(zip(old, f"{new}.", strict=False)) if a != b), 0)
    cut = old.rfind(".", 0, max(start - 20, 0)) + 1
    old, new = (f"{'…' * bool(cut)}{text[cut:]}"[:70] for text in (old, new))
    return f"`{new}` for `{old}`, in `{trial.line[:90]}`"
