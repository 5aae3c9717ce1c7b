"""A cell of the teacher's as Python, whatever magics it has."""

import ast
import re
from functools import lru_cache

from ..sandbox.inside.names import root_name
from ..sandbox.inside.source import Source, parse

PLOTTING = "plt", "sns"


@lru_cache(maxsize=1024)
def parsed(cell: str) -> Source:
    """Its statements and the names that they use. Nothing is run."""
    return parse(cell, _transformed, ())


def _transformed(cell: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(cell)


def only_draws(cell: str) -> bool:
    """Whether it only calls pyplot and seaborn, so that a run which needs no figure may skip it."""
    source = parsed(cell)
    calls = [each.value for each in source.statements if isinstance(each, ast.Expr)]
    if not calls or len(calls) < len(source.statements) or source.error:
        return False
    return all(isinstance(call, ast.Call) and root_name(call.func) in PLOTTING for call in calls)


def words_of(*texts: str) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w+", text)}
