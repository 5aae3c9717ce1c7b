"""Whether the outputs saved in a notebook show a right result that our own run did not give.

Anyone can edit a saved output, so this may send an answer to review, and never earns a point.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..authoring.exercises import Kind
from ..authoring.shown.parts import Need, parts_from
from ..compare.formatted import readings
from ..protocol.projections import Model
from ..protocol.records import CellRun
from ..sandbox.session import Session
from .answers import answer_cells
from .candidates import MOST_GUESSABLE
from .questions import Judged, Question
from .results import Status
from .submitted_notebook import SubmittedNotebook

FIGURE = re.compile(r"(?<![\w.])-?\d+(?:\.(\d*))?(?:e([-+]?\d+))?(?!\w)")
FEW_PARTS = 10  # a result with more is seldom shown whole
MOST_FIGURES = 500  # of a saved output that are looked up
EXPLAINED_SHARE = 0.8

Figure = tuple[float, float]  # its value, and half a unit of its last digit


def saved_output_is_right(
    session: Session, notebook: SubmittedNotebook, question: Question, judged: Judged
) -> bool:
    if question.exercise.kind not in (Kind.VARIABLE, Kind.RESULT):
        return False
    cells = _cells_that_may_show(session, question, judged)
    saved = "\n".join(notebook.saved(cell).text for cell in cells)
    ours = "\n".join(f"{session.runs[cell].output}\n{session.runs[cell].value}" for cell in cells)
    if not saved.strip():
        return False
    own = _numbers([judged.outcomes, *readings(judged.outcomes)])
    rights = [right for [right] in question.key.rights]
    if question.exercise.kind is Kind.RESULT:
        rights = [values for right in rights if (values := _shown_values(right))]
    return any(_shows(saved, ours, own, right) for right in rights)


def is_given_in_words(notebook: SubmittedNotebook, question: Question, judged: Judged) -> bool:
    """Whether a result for which there is no code stands in the student's own text."""
    is_blank = judged.verdict.status is Status.NOT_ATTEMPTED
    if question.exercise.kind is not Kind.RESULT or not is_blank:
        return False
    texts = [each for each in notebook.submitted if each.kind != "code"]
    own = _figures("\n".join(each.source for each in texts if notebook.layout.is_own(each)))
    numbers = _numbers(_shown_values(question.key.rights[0][0]))
    is_telling = bool((numbers != numbers.round()).any() or (abs(numbers) > MOST_GUESSABLE).any())
    return is_telling and len(numbers) <= FEW_PARTS and _has_all(own, numbers)


def _shown_values(result: Any) -> list[Any]:
    """Those that a right answer would have shown. A summary or a random draw is not among them."""
    parts = [part for part in parts_from(result) if part.need not in (Need.WORKING, Need.STEP)]
    return [list(part.values) for part in parts if not part.rows and not part.spread]


def cells_as_saved(notebook: SubmittedNotebook, runs: Sequence[CellRun]) -> set[int]:
    """The cells that show us most of the numbers that they showed the student."""
    agreeing = set()
    for cell, run in enumerate(runs):
        saved = _rounded(_figures(notebook.saved(cell).text))
        ours = _rounded(_figures(f"{run.output}\n{run.value}"))
        if saved and len(saved & ours) >= EXPLAINED_SHARE * len(saved):
            agreeing.add(cell)
    return agreeing


def seems_the_same_data(notebook: SubmittedNotebook, runs: Sequence[CellRun]) -> bool:
    """Whether most of the cells that showed the student numbers show us the same."""
    showing = sum(bool(FIGURE.search(notebook.saved(cell).text)) for cell in range(len(runs)))
    return 2 * len(cells_as_saved(notebook, runs)) > showing


def _rounded(figures: set[Figure]) -> set[str]:
    """To as many digits as another version of a library would still give."""
    return {f"{value:.5g}" for value, _ in figures}


def _cells_that_may_show(session: Session, question: Question, judged: Judged) -> list[int]:
    readers = {
        place.cell
        for place, statement in session.graph.statements.items()
        if set(statement.reads) & set(question.exercise.names)
    }
    return sorted(answer_cells(question, judged) | readers.difference(question.elsewhere))


def _shows(saved: str, ours: str, own: np.ndarray, expected: Any) -> bool:
    """Whether `saved` holds the expected result, where neither `ours` nor the `own` numbers do."""
    numbers = _numbers(expected)
    saved_figures, our_figures = _figures(saved), _figures(ours)
    if 0 < len(numbers) <= FEW_PARTS:
        return _has_all(saved_figures, numbers) and not _has_all(our_figures, numbers)
    if len(numbers):
        unseen = sorted(saved_figures - our_figures)[:MOST_FIGURES]
        telling = [figure for figure in unseen if _has_three_digits(figure)]
        differing = [figure for figure in telling if not _stands_for(figure, own)]
        explained = sum(_stands_for(figure, numbers) for figure in differing)
        return explained > 0 and explained >= EXPLAINED_SHARE * len(differing)
    words = [part for part in _parts(expected) if isinstance(part, str)][:FEW_PARTS]
    return all(word in saved for word in words) and not all(word in ours for word in words)


def _numbers(value: Any) -> np.ndarray:
    numbers = np.concatenate([[], *(part for part in _parts(value) if not isinstance(part, str))])
    return numbers[np.isfinite(numbers)]


def _parts(value: Any) -> Iterator[np.ndarray | str]:
    """Its numbers, in flat arrays, and its texts."""
    if isinstance(value, Model):
        value = value.coefficients
    if isinstance(value, Mapping | pd.DataFrame):
        value = [part for _, part in value.items()]
    if isinstance(value, np.ndarray | pd.Series):
        if value.dtype.kind in "iuf":
            yield np.ravel(value).astype(float)
            return
        value = np.ravel(value).tolist()
    if isinstance(value, list | tuple | set):
        for part in value:
            yield from _parts(part)
    elif isinstance(value, str | bool):
        yield str(value)
    elif isinstance(value, int | float):
        yield np.array([value], float)


def _figures(text: str) -> set[Figure]:
    figures = set()
    for found in FIGURE.finditer(text):
        decimals, exponent = len(found[1] or ""), (found[2] or "0")[:4]
        figures.add((float(found[0]), float(f"0.5e{int(exponent) - decimals}")))
    return figures


def _has_three_digits(figure: Figure) -> bool:
    """A large table holds nearly every shorter number."""
    value, slack = figure
    return abs(value) >= 200 * slack


def _has_all(figures: set[Figure], numbers: np.ndarray) -> bool:
    values, slacks = np.array([*figures]).reshape(-1, 2).T
    return all(_is_rounding(values, slacks, number).any() for number in numbers)


def _stands_for(figure: Figure, numbers: np.ndarray) -> bool:
    return bool(_is_rounding(*figure, numbers).any())


def _is_rounding(value: Any, slack: Any, number: Any) -> np.ndarray:
    """A rounding to fewer than two digits or so could be of nearly anything."""
    with np.errstate(invalid="ignore"):
        gap = np.abs(value - number)
    return gap <= np.minimum(slack * 1.001, 0.01 * np.abs(number)) + 1e-9 * np.abs(number)
