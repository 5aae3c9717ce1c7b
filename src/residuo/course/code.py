"""A cell of the teacher's as Python, whatever magics it has."""

import re
from functools import lru_cache

from ..sandbox.inside.source import Source, parse


@lru_cache(maxsize=1024)
def parsed(cell: str) -> Source:
    """Its statements and the names that they use. Nothing is run."""
    return parse(cell, _transformed, ())


def _transformed(cell: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(cell)


def words_of(*texts: str) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w+", text)}
