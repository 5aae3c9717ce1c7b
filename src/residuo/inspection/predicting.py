"""Getting predictions from a student's model, whichever library made it."""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.models import libraries_of

CONSTANT = "const"  # the column that statsmodels' `add_constant` makes


def can_predict(value: Any) -> bool:
    """Whether it is an object with a `predict` method."""
    if "statsmodels" in libraries_of(value):  # whose results wrap their methods
        return hasattr(value, "predict")
    return inspect.getattr_static(value, "predict", None) is not None


def predictions_of(model: Any, features: pd.DataFrame) -> Any:
    """`model` has a `predict` method, or is a function of the table."""
    if not hasattr(model, "predict"):
        return model(features)
    columns = _columns_fitted_on(model)
    if CONSTANT in columns and CONSTANT not in features:
        features = features.assign(**{CONSTANT: 1.0})
    return model.predict(features[columns] if columns else features)


def _columns_fitted_on(model: Any) -> list[str]:
    """Empty if it does not say, or if it picks them itself, as a formula does."""
    if hasattr(model, "feature_names_in_"):
        return list(model.feature_names_in_)
    specification = getattr(model, "model", None)
    if hasattr(specification, "formula"):
        return []
    table = getattr(getattr(specification, "data", None), "orig_exog", None)
    return [] if table is None or isinstance(table, np.ndarray) else list(pd.DataFrame(table))
