"""Whether two fitted models are the same fit, and how they differ if not."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..messages.phrases import Message, say
from ..protocol.projections import Model
from .labels import quoted

Same = Callable[[Any, Any], bool]


def same_fit(got: Model, expected: Model, same: Same) -> bool:
    # Predictions are unique even where collinear columns leave the coefficients free.
    if got.predictions.size and expected.predictions.size:
        return same(got.predictions, expected.predictions) or same(*map(_by_row, (got, expected)))
    mine = got.coefficients
    # Given a column of ones, scikit-learn leaves either its slope or the intercept at zero.
    padded = got.library == "scikit-learn" and mine.size == expected.coefficients.size + 1
    if padded and np.abs(mine[:2]).min() < 1e-9:
        mine = np.append(mine[:2].sum(), mine[2:])
    # With no predictions to go by, the columns may have come in any order.
    in_order = (np.append(each[:1], np.sort(each[1:])) for each in (mine, expected.coefficients))
    return same(mine, expected.coefficients) or same(*in_order)


def _by_row(model: Model) -> np.ndarray:
    """Each observation with its prediction, whatever order the rows came in."""
    if model.response.shape != model.predictions.shape:
        return model.predictions
    rows = np.column_stack([model.response, model.predictions])
    return rows[np.lexsort(rows.T[::-1])]


def how_it_differs(got: Model, expected: Model) -> Message:
    """The first difference that the two fits show, other than their numbers."""
    for mine, wanted in (got.family, expected.family), (got.link, expected.link):
        if mine and wanted and mine != wanted:
            return say("fit-family", got=quoted([mine]), expected=quoted([wanted]))
    if got.response.size and expected.response.size:
        if got.response.size != expected.response.size:
            return say("fit-observations", got=got.response.size, expected=expected.response.size)
        gap = np.abs(np.sort(got.response) - np.sort(expected.response)).max()
        if gap > 0.2 * np.ptp(expected.response):  # more than rounding would explain
            return say("fit-response")
    if got.intercept != expected.intercept:
        return say("fit-extra-intercept" if got.intercept else "fit-no-intercept")
    if got.coefficients.size != expected.coefficients.size:
        counts = say("fit-terms", got=got.coefficients.size, expected=expected.coefficients.size)
        return counts + (say("fit-names", names=quoted(got.terms)) if got.terms else ())
    return ()
