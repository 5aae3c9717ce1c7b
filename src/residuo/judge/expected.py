"""Setting the expected result beside a student's own, for the feedback after publication.

It goes in a verdict's `example`, and never in its public part, which alone is shown before that.
"""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..authoring.exercises import Kind
from ..authoring.shown.outputs import Output
from ..authoring.shown.parts import Part
from ..compare.showing import LONGEST_SHOWN, MOST_SHOWN, shown
from ..protocol.projections import Model, Named
from ..protocol.records import How
from ..protocol.spreads import Spread
from .questions import Judged, Question
from .results import Example

NOTHING = "—"
WHOLE_ROWS = 8  # `shown` leaves out the middle of a longer table
MOST_LINES = 40

log = logging.getLogger(__name__)


def with_example(judged: Judged, make: Callable[[], Example | None]) -> Judged:
    """A value that cannot be shown costs only its example, and never its verdict."""
    try:
        return replace(judged, verdict=replace(judged.verdict, example=make()))
    except Exception:
        log.exception("The expected result of exercise %s cannot be shown.", judged.verdict.id)
        return judged


def example_of_variable(question: Question, outcomes: Sequence[Any]) -> Example | None:
    """`outcomes` holds the student's value, if there is one. None if no difference would show."""
    names, expected = question.exercise.names, question.key.rights[0][0]
    if len(names) > 1 and isinstance(expected, tuple):
        expected = Named.of(names, expected)
    texts = _option_texts(question) if question.exercise.kind is Kind.CHOICE else {}
    if not outcomes:
        return _example(NOTHING, _readable(expected, texts))
    [got] = outcomes
    if _readable(got, texts) == _readable(expected, texts):
        got, expected = _rows_that_differ(got, expected)
    return _example(_readable(got, texts), _readable(expected, texts))


def example_of_result(outputs: Sequence[Output], parts: Sequence[Part]) -> Example | None:
    """The last `outputs` that the student's cells present, beside the `parts` that they lack."""
    whole = [output for output in outputs if not output.is_first_rows]
    got = "\n".join(map(_output_text, whole[-MOST_SHOWN:]))
    # A text that the student's has too would hide the difference.
    texts = [text for text in map(_part_text, parts[:MOST_SHOWN]) if text not in got.split("\n")]
    return _example(got or NOTHING, "\n".join(texts))


def as_one_draw(example: Example) -> Example:
    """Marks the expected result as one that other random numbers would change."""
    separator = "\n" if "\n" in example.expected else " "
    return replace(example, expected=f"≈{separator}{example.expected}")


def _example(got: str, expected: str) -> Example | None:
    if not expected or got == expected:
        return None
    return Example(inputs=(), got=_bounded(got), expected=_bounded(expected))


def _bounded(text: str) -> str:
    kept = "\n".join(text[:LONGEST_SHOWN].split("\n")[:MOST_LINES])
    return kept if kept == text else f"{kept}\n…"


def _readable(value: Any, option_texts: Mapping[str, str]) -> str:
    """A value with each of its named parts, or of its options that have a text, on its own line."""
    if isinstance(value, Named) and len(value.fields) == len(value):
        return _by_name(zip(value.fields, value, strict=True), option_texts)
    if isinstance(value, dict) and value:
        return _by_name(value.items(), option_texts)
    if option_texts and isinstance(value, list | tuple | set) and value:
        picks = sorted(value, key=str)[:MOST_LINES]
        return "\n".join(_plain(pick, option_texts) for pick in picks)
    return _plain(value, option_texts)


def _by_name(entries: Iterable[tuple[Any, Any]], option_texts: Mapping[str, str]) -> str:
    first = list(entries)[: MOST_LINES + 1]
    return "\n".join(_labelled(str(name), _plain(part, option_texts)) for name, part in first)


def _labelled(name: str, text: str) -> str:
    separator = "\n" if "\n" in text else " "
    return f"{name}:{separator}{text}" if name else text


def _plain(value: Any, option_texts: Mapping[str, str]) -> str:
    if isinstance(value, Spread):  # one run of the solution stands for all
        value = value.example
    if isinstance(value, str) and value in option_texts:
        return f"{shown(value)}: {option_texts[value]}"
    if isinstance(value, Model):
        return _model_text(value)
    if isinstance(value, pd.Series):
        value = value.to_frame("" if value.name is None else value.name)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        value = pd.DataFrame(value)
    if isinstance(value, pd.DataFrame) and len(value) > WHOLE_ROWS:
        return f"{shown(value)}\n[{value.shape[0]} × {value.shape[1]}]"
    is_long = isinstance(value, list | tuple | set) and len(value) > MOST_SHOWN
    if is_long or (isinstance(value, np.ndarray) and value.size > MOST_SHOWN):
        return f"{shown(value)}\n[{len(value)}]"
    return shown(value)


def _model_text(model: Model) -> str:
    kind = " ".join(filter(None, (model.kind, model.family, model.link)))
    if not model.terms or len(model.terms) != len(model.coefficients):
        return f"{kind}\n{shown(model.coefficients)}"
    pairs = zip(model.terms, model.coefficients, strict=True)
    return f"{kind}\n{_by_name(pairs, {})}"


def _rows_that_differ(got: Any, expected: Any) -> tuple[Any, Any]:
    """Of two long tables or arrays whose first and last rows agree; any others as they are."""
    if not all(
        isinstance(v, pd.DataFrame | pd.Series | np.ndarray | list) for v in (got, expected)
    ):
        return got, expected
    try:
        mine, right = pd.DataFrame(got), pd.DataFrame(expected)
        is_same = (mine.round(6) == right.round(6)) | (mine.isna() & right.isna())
    except (TypeError, ValueError):  # their rows cannot be paired
        return got, expected
    rows, columns = ~is_same.all(axis=1), ~is_same.all(axis=0)
    return mine.loc[rows, columns], right.loc[rows, columns]


def _option_texts(question: Question) -> dict[str, str]:
    """What the task says of each option, where it has exactly one line like "b) text" for each."""
    task, texts = question.solution.task, {}
    for option in question.exercise.options:
        label = rf"[*`\"'(]*{re.escape(option)}[*`\"']*(?:[).:]| [-–—])[*`]*"
        found = re.findall(rf"(?mi)^ *(?:[-*+] +)?{label} +(\S.*)", task)
        if len(found) != 1:
            return {}
        texts[option] = found[0].strip()[:200]
    return texts


def _output_text(output: Output) -> str:
    name = (output.shown.label or output.shown.name).rstrip(": =")
    if output.shown.rows > 0:
        return "\n".join(
            _summary_text(column.name, output.shown.rows, column.values)
            for column in output.columns[:MOST_SHOWN]
        )
    is_text = output.shown.how == How.TEXT
    return _labelled(name, str(output.value).strip() if is_text else _readable(output.value, {}))


def _part_text(part: Part) -> str:
    if part.rows:
        return _summary_text(part.name, part.rows, part.values)
    if not part.is_column:
        [value] = part.values
        is_truth = part.is_yes_or_no and value in (0, 1)
        return _labelled(part.name, shown(bool(value) if is_truth else value))
    if len(part.labels) == len(part.values):
        # Any of several rows may stand where a ranking has a tie.
        labels = [NOTHING if str(label).startswith("<tie ") else label for label in part.labels]
        return _plain(pd.Series(part.values, labels, name=part.name), {})
    return _labelled(part.name, _plain(list(part.values), {}))


def _summary_text(name: str, rows: int, figures: Sequence[Any]) -> str:
    """Only a few figures are kept of a long column. Those of texts are of codes below 1000."""
    gaps, total, _, least, most = figures
    text = f"n = {rows}, NaN = {shown(gaps)}"
    may_be_texts = float(total).is_integer() and least >= 0 and most < 1000
    if not may_be_texts:
        text += f", Σ = {shown(total)}, min = {shown(least)}, max = {shown(most)}"
    return _labelled(name, text)
