"""Reading what some code draws as a worker would, but in this process."""

import warnings
from contextlib import ExitStack
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from residuo.sandbox.inside.figures import Figures, hooks


def recorded(code, **variables):
    plt.switch_backend("agg")
    plt.close("all")  # an earlier test may have left one, in which the code would draw
    figures = Figures()
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.callback(plt.close, "all")
        for hook in hooks(figures):
            stack.enter_context(patch.object(*hook))
        figures.begin(recording=True, pictures=0)
        exec(code, {"plt": plt, "np": np, "pd": pd, "sns": sns, **variables})
        figures.show()
    return figures


def drawn(code, **variables):
    figures = recorded(code, **variables)
    assert not figures.lost, code
    return figures.panels
