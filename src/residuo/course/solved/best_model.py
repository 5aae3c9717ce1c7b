"""An exercise that asks for a good model, which is scored on data that students never get."""

import inspect
import io
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from ...authoring import Exercise
from ...compare.problems import Problem
from ...contents import Content, open_content, start_of
from ...inspection.probes import OBSERVE, PREDICT
from ...messages.staff import translate
from ...protocol.encoding import TooBig, encode
from ...protocol.records import Probe
from .answers import WrongTag
from .functions import SolvedFunction
from .notebook import SolutionNotebook
from .scoring import METRICS, Scale, usual_metric
from .tags import Tag

PUBLIC_ROWS, FEWEST_ROWS = 5, 10
PUBLIC_BYTES = 200_000  # of a data file, in which its first rows are looked for


@dataclass(frozen=True, eq=False)
class Features:
    """Draws a model's one case: some rows, without their targets."""

    probe: Probe
    table: pd.DataFrame | None

    def __call__(self, _rng: object) -> list[tuple[Any, ...]]:
        return [] if self.table is None else [(self.probe, self.table)]


def set_model(exercise: Exercise, model: SolvedFunction, tag: Tag) -> list[Any]:
    """Gives it its inputs and its check, and returns the teacher's predictions.

    The targets stay in the check, so no process of a student's ever holds them.
    """
    notebook, name = model.runner.notebook, model.__name__
    features, targets = _hidden_data(notebook, tag)
    probe = Probe(name, f"{OBSERVE}({PREDICT}({name}, features))", inputs=("features",))
    try:
        predicted = model.result(encode((features,)), probe)
    except TooBig:
        raise WrongTag(translate("scoring.too_large", file=tag.hidden)) from None
    if predicted is None:
        raise ValueError(translate("scoring.columns", name=name, file=tag.hidden))
    public = _public_rows(notebook, features)
    is_public_fit = public is not None and model.result(encode((public,)), probe)
    exercise.custom_check = _scale(tag, targets, predicted[0]).check
    exercise.draw = Features(probe, features)
    exercise.examples = Features(probe, public if is_public_fit else None)
    if not model.__signature__.parameters:
        exercise.stub = f"{name} = ..."
    # A check takes its inputs by the names of the solution's parameters.
    parameter = inspect.Parameter("features", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    model.__signature__ = inspect.Signature([parameter])
    return list(predicted)


def _scale(tag: Tag, targets: pd.Series, predictions: Any) -> Scale:
    metric = METRICS.get(tag.metric.lower()) if tag.metric else usual_metric(targets, predictions)
    if metric is None:
        raise WrongTag(translate("scoring.metric", known=", ".join(METRICS)))
    if not metric.is_for_classes and targets.dtype.kind not in "biuf":
        raise WrongTag(translate("scoring.text", target=tag.target))
    try:
        scale = Scale(metric, targets, predictions)
    except Problem:
        raise ValueError(translate("scoring.rows", target=tag.target)) from None
    if not scale.beats_a_constant:
        raise ValueError(translate("scoring.constant", file=tag.hidden))
    return scale


def _hidden_data(notebook: SolutionNotebook, tag: Tag) -> tuple[pd.DataFrame, pd.Series]:
    """The features and the targets of the rows that have a target."""
    wanted = PurePosixPath(tag.hidden).name
    files = [
        each for name, each in notebook.test_data.items() if PurePosixPath(name).name == wanted
    ]
    table = _table(files[0]) if files else None
    if table is None:
        raise WrongTag(translate("scoring.hidden", file=tag.hidden))
    if tag.target not in table:
        raise WrongTag(translate("scoring.target", file=tag.hidden, columns=", ".join(table)))
    table = table.dropna(subset=[tag.target]).reset_index(drop=True)
    if len(table) < FEWEST_ROWS:
        raise WrongTag(translate("scoring.few_rows", file=tag.hidden, least=FEWEST_ROWS))
    return table.drop(columns=tag.target), table[tag.target]


def _public_rows(notebook: SolutionNotebook, features: pd.DataFrame) -> pd.DataFrame | None:
    """A few complete rows of the students' own data, on which they can see their model fail."""
    for name, content in notebook.files.items():
        whole_lines = start_of(content, PUBLIC_BYTES).rpartition(b"\n")[0]
        table = _table(whole_lines) if name.lower().endswith((".csv", ".tsv")) else None
        if table is not None and set(features) <= set(table):
            rows = table[features.columns].dropna().head(PUBLIC_ROWS)
            return rows.reset_index(drop=True) if len(rows) else None
    return None


def _table(content: Content) -> pd.DataFrame | None:
    """None unless it is a table as text, with commas, semicolons or tabs."""
    header = io.BytesIO(start_of(content, PUBLIC_BYTES)).readline()
    separator = max(",;\t", key=lambda each: header.count(each.encode()))
    try:
        with open_content(content) as file:
            return pd.read_csv(file, sep=separator)
    except ValueError:  # which pandas' own errors and those of decoding are
        return None
