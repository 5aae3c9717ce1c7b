"""Imitating the libraries of the last ten years, which many students still have.

Only a notebook that has failed for such a reason is run this way, and only for those answers.
"""

import builtins
import re
from collections.abc import Sequence

from .arguments import accept_old_arguments
from .meaning import SET_IN_COLUMN, OlderMeaning, set_in_column
from .names import restore_names
from .tables import imitate_older_pandas

__all__ = ["OlderMeaning", "imitate_older_libraries"]


def imitate_older_libraries(cells: Sequence[str]) -> None:
    """Only what the cells mention is brought back, so that no library is imported in vain."""
    code = "\n".join(cells)
    words = set(re.findall(r"\w+", code))
    vars(builtins)[SET_IN_COLUMN] = set_in_column
    imitate_older_pandas(code)
    accept_old_arguments(words)
    restore_names(words)
