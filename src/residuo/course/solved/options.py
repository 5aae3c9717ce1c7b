"""What a solution and the text of its task show about how answers are to be compared."""

import ast
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...compare.options import CompareOptions
from ..code import parsed, words_of
from .notebook import SolutionNotebook
from .playing import Step

SORTS = "sort_values sort_index sorted sort argsort nlargest nsmallest value_counts"
ASKS_FOR_ORDER = re.compile(
    r"(?i)\b(sort|(in|by) (\w+ )?order|ordered|order (it|them|the)|ascending|descending|ranked|"
    r"chronolog|(\w+est|most \w+|least \w+) (first|to)|"
    r"orden[ae]|en orden|ascendente|descendente|cronol[oó]g|de m\w+or a m\w+or)"
)
LEAVES_ORDER = re.compile(
    r"(?i)any order|order (does not|doesn't|is free)|cualquier orden|orden no"
)
RESPELLS = """
    strip lstrip rstrip lower upper title capitalize casefold normalize replace sub to_numeric
    to_datetime parse_dates astype
"""
CLUSTERS = re.compile(
    r"\w*KMeans|Agglomerative\w+|\w*DBSCAN|\w+Mixture|\w+Clustering|fcluster|kmeans2?"
)
LAGS = "rolling diff shift pct_change convolve seasonal_decompose"
NAMES_GAPS = re.compile(
    r"(?i)\b(drop|remov|discard|elimin|quit[ae]|descart)\w*[^.]*(nan|missing|faltant|nul)"
)
P_VALUE = re.compile(r"(?i)\bp[-_ ]?val|valor[_ ]p\b|\.sf\(")
COMPONENTS = "PCA TruncatedSVD FactorAnalysis KernelPCA svd eig eigh components_"


def compare_options_of(
    notebook: SolutionNotebook, step: Step, inputs: Sequence[Any], results: Sequence[Any]
) -> CompareOptions:
    """`inputs` are the values that the solution starts from."""
    tag, task = step.cell.tag, notebook.task(step.cell)
    assert tag
    nodes = [node for each in parsed(step.cell.source).statements for node in ast.walk(each)]
    used = {getattr(node, field, None) or "" for node in nodes for field in ("id", "attr", "arg")}
    if used & {"fit", "fit_predict", "fit_transform", "transform"}:
        used |= {type(value).__name__ for value in inputs}
    asked = bool(ASKS_FOR_ORDER.search(task)) and not LEAVES_ORDER.search(task)
    ordered = asked and not used.isdisjoint(SORTS.split()) if tag.ordered is None else tag.ordered
    by_one = not any(_sorts_by_several(node) for node in nodes)
    tables = [result for result in results if isinstance(result, pd.DataFrame)]
    sources = [set(value) for value in inputs if isinstance(value, pd.DataFrame)]
    headers = (content[:5000].decode(errors="ignore") for content in notebook.files.values())
    known = words_of(notebook.handout.lower(), *map(str.lower, headers))
    new = {name for table in tables for name in table}.difference(*sources)
    return CompareOptions(
        tag.tolerance,
        ("ties" if by_one else "kept") if ordered else "free",
        spelling=not used.isdisjoint(RESPELLS.split()),
        clusters=any(map(CLUSTERS.fullmatch, used)),
        edges=not used.isdisjoint(LAGS.split()) and not NAMES_GAPS.search(task),
        tails=bool(P_VALUE.search(f"{task} {step.cell.source}")),
        signs=not used.isdisjoint(COMPONENTS.split()),
        own_columns=bool(tables and sources)
        and all(max(sources, key=len) <= set(t) for t in tables),
        unnamed=tuple(sorted(str(n) for n in new if not words_of(str(n).lower()) <= known)),
    )


def _sorts_by_several(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or getattr(node.func, "attr", "") != "sort_values":
        return False
    keys = [*node.args, *(keyword.value for keyword in node.keywords)]
    return any(isinstance(key, ast.List) and key.elts[1:] for key in keys)
