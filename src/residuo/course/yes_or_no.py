"""Which answers are a yes or a no. Told that one try is wrong, a student would know the other."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..authoring.exercises import Exercise, Kind
from ..authoring.shown.parts import Need, parts_from
from ..compare.matching import AnswerKey
from ..protocol.encoding import encode

MOST_GUESSED = 10  # values. More than these are a mask, which is computed and not guessed
MOST_WORDS = 10  # of a conclusion
YES_OR_NO = re.compile(r"(?i)\W*(?:yes|no|s[ií]|true|false|verdader[oa]|fals[oa]|ciert[oa])\W*")
DECISION = re.compile(
    r"(?i)(?<![a-z])(?:reject|rechaz|(?:in)?significa(?:nt|tiv)"
    r"|(?:accept|acept|retain|keep|manten)[\w ]*(?:h_?[0o₀1a]\b|null|nula)|accept$|aceptar$)"
)


def is_yes_or_no(exercise: Exercise, key: AnswerKey) -> bool:
    """Whether its answer is one, or has one among the parts that are graded.

    That of a function with arguments is not, since its inputs are hidden.
    """
    right = key.rights[0][0]
    if exercise.kind is Kind.RESULT:
        return any(part.is_yes_or_no for part in parts_from(right) if part.need != Need.WORKING)
    takes_no_arguments = list(key.arguments) == [encode(())]
    return (exercise.kind is Kind.VARIABLE or takes_no_arguments) and holds_yes_or_no(right)


def holds_yes_or_no(value: Any) -> bool:
    """Whether it is True, False or a word that means as much, or a few results with such a one."""
    if isinstance(value, str):
        is_decision = len(value.split()) <= MOST_WORDS and bool(DECISION.search(value))
        return is_decision or bool(YES_OR_NO.fullmatch(value))
    if isinstance(value, pd.DataFrame):
        return _has_column_of_decisions(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    elif isinstance(value, pd.Series | np.ndarray):
        value = list(np.ravel(value))
    if isinstance(value, list | tuple):
        found = sum(map(holds_yes_or_no, value))
        return 0 < found <= MOST_GUESSED
    return isinstance(value, bool | np.bool_)


def _has_column_of_decisions(table: pd.DataFrame) -> bool:
    """Some rows of the data are no guess, though a column such as `smoker` says yes or no."""
    if len(table) > MOST_GUESSED:
        return False
    binary = [(name, column) for name, column in table.items() if holds_yes_or_no(column)]
    texts = [str(text) for name, column in binary for text in (name, *column)]
    return 0 < len(binary) == table.shape[1] or any(map(DECISION.search, texts))
