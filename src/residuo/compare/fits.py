"""Whether two fitted models are the same fit, and how they differ if not."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..messages.phrases import Message, say
from ..protocol.projections import Model
from .containers import wrong_kind
from .labels import quoted
from .noise import NOISE
from .problems import Problem

SPREADS = 20  # predictions may differ by so many times `rtol` of their range: 1% by default


def compare_models(got: Any, expected: Model, rtol: float, where: str) -> None:
    """Raises unless the answer is the same fit, from the same library."""
    if not isinstance(got, Model):
        raise wrong_kind("model", got, where)
    if not got.fitted:
        raise Problem("not-fitted", where)
    # statsmodels reaches one fit through several classes (OLS and a Gaussian GLM; Logit and GLM).
    other_class = got.library == "scikit-learn" and got.kind != expected.kind
    if got.library != expected.library or other_class:
        raise Problem("other-model", where, got=_name(got), expected=_name(expected))
    with np.errstate(all="ignore"):
        # Predictions are unique even where collinear columns leave the coefficients free.
        if got.predictions.size and expected.predictions.size:
            is_same_fit = _same_predictions(got, expected, rtol)
        else:
            is_same_fit = _same_coefficients(got, expected, rtol)
        if not is_same_fit:
            raise Problem("other-fit", where).but(_how_it_differs(got, expected))


def _name(model: Model) -> str:
    return f"{model.kind[:60]} ({model.library[:60]})"


def _same_predictions(got: Model, expected: Model, rtol: float) -> bool:
    if got.predictions.shape != expected.predictions.shape:
        return False
    if _predict_alike(got.predictions, expected.predictions, rtol):
        return True
    if not got.response.shape == expected.response.shape == expected.predictions.shape:
        return False
    mine, wanted = _by_response(got), _by_response(expected)
    same_rows = _near(got.response[mine], expected.response[wanted], rtol)
    return same_rows and _predict_alike(got.predictions[mine], expected.predictions[wanted], rtol)


def _by_response(model: Model) -> np.ndarray:
    """An order of the observations that does not depend on the order in which the rows came."""
    return np.lexsort([model.predictions, model.response])


def _predict_alike(got: np.ndarray, expected: np.ndarray, rtol: float) -> bool:
    """Near each other for their size, and for their range: all years are alike in size."""
    known = np.isfinite(expected)
    if not _near(got, expected, rtol):
        return False
    if not known.any():
        return True
    spread, size = np.ptp(expected[known]), np.abs(expected[known]).max()
    is_constant = spread <= NOISE * size
    return bool(is_constant or np.abs(got - expected)[known].max() <= SPREADS * rtol * spread)


def _same_coefficients(got: Model, expected: Model, rtol: float) -> bool:
    mine, wanted = got.coefficients, expected.coefficients
    # Given a column of ones, scikit-learn leaves either its slope or the intercept at zero.
    has_one_more = got.library == "scikit-learn" and mine.size == wanted.size + 1
    if has_one_more and np.abs(mine[:2]).min() < NOISE:
        mine = np.append(mine[:2].sum(), mine[2:])
    # With no predictions to go by, the columns may have come in any order.
    return _near(mine, wanted, rtol) or _near(_slopes_sorted(mine), _slopes_sorted(wanted), rtol)


def _slopes_sorted(coefficients: np.ndarray) -> np.ndarray:
    return np.append(coefficients[:1], np.sort(coefficients[1:]))


def _near(got: np.ndarray, expected: np.ndarray, rtol: float) -> bool:
    """Nobody rounds a model's own numbers, so only the solver's error is allowed for."""
    if got.shape != expected.shape:
        return False
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=1.0)
    return bool(np.allclose(got, expected, rtol, NOISE * min(scale, 1e4), equal_nan=True))


def _how_it_differs(got: Model, expected: Model) -> Message:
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
