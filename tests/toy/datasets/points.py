from pathlib import Path

import pandas as pd

from residuo.authoring import Dataset


def synthetic():
    return pd.DataFrame({"size": [1.5, 2.5, 4.0], "kind": ["a", "b", "a"]})


POINTS = Dataset(Path(__file__).with_suffix(".csv"), synthetic)
