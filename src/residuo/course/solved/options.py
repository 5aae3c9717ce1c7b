"""What a solution and the text of its task show about how answers are to be compared."""

import ast
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...compare.options import CompareOptions
from ...contents import start_of
from ...protocol.encoding import decode
from ..code import parsed, words_of
from .formula_tasks import asks_to_rewrite
from .inputs import Inputs
from .notebook import SolutionNotebook
from .plot_tasks import plot_freedoms_of
from .steps import SolutionStep
from .tags import Tag

FITS = words_of("fit fit_predict fit_transform transform")
SORTS = words_of("sort_values sort_index sorted sort argsort nlargest nsmallest value_counts")
CUTS = words_of("head iloc nlargest nsmallest")
ASKS_FOR_ORDER = re.compile(
    r"(?i)\b(sort|(in|by) (\w+ )?order|ordered|order (it|them|the)|ascending|descending|ranked|"
    r"chronolog|(\w+est|most \w+|least \w+) (first|to)|"
    r"orden[ae]|en orden|ascendente|descendente|cronol[oó]g|de m\w+or a m\w+or)"
)
LEAVES_ORDER = re.compile(
    r"(?i)any order|order (does not|doesn't|is free)|cualquier orden|orden no"
)
RESPELLS = words_of(
    "strip lstrip rstrip lower upper title capitalize casefold normalize replace sub",
    "to_numeric to_datetime parse_dates astype",
)
# With these, a solution may be turning text into numbers.
MAY_CONVERT = words_of("float int str map apply thousands decimal converters dtype")
CLUSTERS = re.compile(
    r"\w*KMeans|Agglomerative\w+|\w*DBSCAN|\w+Mixture|\w+Clustering|fcluster|kmeans2?"
)
LAGS = words_of("rolling diff shift pct_change convolve seasonal_decompose")
NAMES_GAPS = re.compile(
    r"(?i)\b(drop|remov|discard|elimin|quit[ae]|descart)\w*[^.]*(nan|missing|faltant|nul)"
)
QUOTED = re.compile(r"""`[^`\n]+`|"[^"\n]+"|(?<!\w)'[^'\n]+'|“[^”\n]+”|«[^»\n]+»""")
P_VALUE = re.compile(r"(?i)\bp[-_ ]?val|valor[_ ]p\b|\.sf\(")
COMPONENTS = words_of("PCA TruncatedSVD FactorAnalysis KernelPCA svd eig eigh components_")


def compare_options_of(
    notebook: SolutionNotebook, step: SolutionStep, exercise: Exercise, results: Sequence[Any]
) -> CompareOptions:
    """What the exercise leaves free, and what it insists on."""
    tag = step.cell.tag
    assert tag
    task = step.task
    nodes = [node for each in parsed(step.cell.source).statements for node in ast.walk(each)]
    input_types, input_columns = _inputs(step, exercise)
    used = {getattr(node, field, None) or "" for node in nodes for field in ("id", "attr", "arg")}
    if used & FITS:  # a model that an earlier cell made
        used |= input_types
    columns = _columns_of(results)
    widest_input = max(input_columns, key=len, default=None)
    adds_columns = widest_input is not None and all(widest_input <= each for each in columns)
    is_plot = exercise.kind is Kind.PLOT
    return CompareOptions(
        rtol=tag.tolerance,
        order=_order(tag, task, used, nodes),
        spelling=bool(used & RESPELLS) or asks_to_rewrite(notebook, step.cell),
        clusters=any(map(CLUSTERS.fullmatch, used)),
        edges=bool(used & LAGS) and not NAMES_GAPS.search(task),
        tails=bool(P_VALUE.search(f"{task} {step.cell.source}")),
        signs=bool(used & COMPONENTS),
        own_columns=bool(columns) and adds_columns,
        unnamed=_unnamed(notebook, set().union(*columns).difference(*input_columns)),
        plot_freedoms=plot_freedoms_of(notebook, step.cell, results[0]) if is_plot else (),
        formatted=exercise.kind is Kind.VARIABLE and not used & MAY_CONVERT,
        first_rows=bool(used & SORTS and used & CUTS),
    )


def _inputs(step: SolutionStep, exercise: Exercise) -> tuple[set[str], list[set[str]]]:
    """Of the values that the solution starts from: their types, and the columns of each table."""
    if isinstance(exercise.draw, Inputs):
        arguments = decode(next(iter(exercise.draw.own)))
        return {type(value).__name__ for value in arguments}, _columns_of(arguments)
    needs = parsed(step.cell.source).needs
    values = [value for name, value in step.before.items() if name in needs]
    columns = [set(value.columns) for value in values if value.columns is not None]
    return {value.type_name for value in values}, columns


def _columns_of(values: Sequence[Any]) -> list[set[str]]:
    """Those of each table among the values, or in a tuple among them."""
    parts = [part for value in values for part in (value if isinstance(value, tuple) else [value])]
    return [set(map(str, part.columns)) for part in parts if isinstance(part, pd.DataFrame)]


def asks_for_order(task: str) -> bool:
    return bool(ASKS_FOR_ORDER.search(task)) and not LEAVES_ORDER.search(task)


def _order(tag: Tag, task: str, used: set[str], nodes: Sequence[ast.AST]) -> str:
    """Rows must be in order if the mark says so, or if the task asks and the solution sorts."""
    is_ordered = tag.ordered
    if is_ordered is None:
        is_ordered = asks_for_order(task) and bool(used & SORTS)
    if not is_ordered:
        return "free"
    return "kept" if any(map(_sorts_by_several, nodes)) else "ties"


def _unnamed(notebook: SolutionNotebook, new_columns: set[str]) -> tuple[str, ...]:
    """Those that neither the handout nor the start of a data file gives as a name.

    A task that asks for "the mean and the median" says what to compute, and not what to call it.
    """
    headers = [start_of(file, 5000).decode(errors="ignore") for file in notebook.files.values()]
    known = _in_words(" | ".join([*QUOTED.findall(notebook.handout), *headers]))
    return tuple(sorted(name for name in new_columns if _in_words(name) not in known))


def _in_words(text: str) -> str:
    """With one space around each word, so that "Item Price" is not found in "Item,Price"."""
    return " " + " ".join(re.findall(r"\w+|[,;|\t\n]", text.lower())) + " "


def _sorts_by_several(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or getattr(node.func, "attr", "") != "sort_values":
        return False
    keys = [*node.args, *(keyword.value for keyword in node.keywords)]
    return any(isinstance(key, ast.List) and len(key.elts) > 1 for key in keys)
