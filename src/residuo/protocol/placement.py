"""One number that tells whether a column's values stand in the same rows as another's."""

import numpy as np
import pandas as pd

SAME_PLACEMENT = 0.05  # rounding moves it less than this, and another order by about 1


def placement(numbers: np.ndarray, index: pd.Index) -> float:
    """How the values go with arbitrary weights of their rows' labels, in standard errors."""
    known = np.isfinite(numbers)
    values = numbers[known]
    if len(values) < 2 or not values.std():
        return 0.0
    hashes = pd.util.hash_pandas_object(index, index=False).to_numpy()[known]
    weights = (hashes % 1001) / 1000 - 0.5
    scores = (values - values.mean()) / values.std()
    return float(scores @ weights * np.sqrt(12 / len(values)))
