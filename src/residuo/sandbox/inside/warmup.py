"""Paying once, in the template, for what every notebook would pay for on its own."""

import importlib

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from ...compare.records import Script
from ...compare.values import decode, encode
from .notebook import Notebook

LIBRARIES = """
    scipy.stats scipy.optimize seaborn statsmodels.api statsmodels.formula.api
    sklearn.linear_model sklearn.metrics sklearn.model_selection sklearn.pipeline
    sklearn.preprocessing pandas.plotting._matplotlib
"""
# These libraries put off imports, and the building of parsers and tables, until first use.
FIRST_USE = r"""
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
smf.ols("y ~ x", table).fit().summary()
LogisticRegression().fit(table[["x"]], table.y > 2)
print(table.describe())
plt.scatter(table.x, table.y, label=r"$\beta_0$")
plt.legend()
table
"""


def warm_up() -> None:
    for name in LIBRARIES.split():
        importlib.import_module(name)
    table = pd.DataFrame({"x": np.arange(9.0), "y": np.arange(9.0) ** 2 % 5})
    rehearsal = Notebook(decode(encode(Script((FIRST_USE,)))), lambda: None)
    rehearsal.namespace.update(table=table, plt=plt)
    decode(encode(rehearsal.run(0, {}, lambda step: None)))
    for name in "table", "plt", "smf", "LogisticRegression":
        rehearsal.namespace.pop(name, None)
