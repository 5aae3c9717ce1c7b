"""The modules, functions and methods that libraries have removed, and what stands for each now."""

import pkgutil
import sys
from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from . import stand_ins

STYLER = "pandas.io.formats.style.Styler"
METRICS = "sklearn.metrics"
DATES = "pandas.core.indexes.accessors.DatetimeProperties"
NUMPY_IN_SCIPY = "arange array exp interp linspace log mean median pi polyfit polyval sqrt std var"

# Each old name has today's, or a function that does its work.
REMOVED_NAMES: dict[str, str | Callable[..., Any] | property] = {
    "numpy.Inf": "numpy.inf",
    "numpy.NAN": "numpy.nan",
    "numpy.NaN": "numpy.nan",
    "numpy.alltrue": "numpy.all",
    "numpy.asscalar": lambda array: array.item(),
    "numpy.cumproduct": "numpy.cumprod",
    "numpy.float": "builtins.float",
    "numpy.float_": "numpy.float64",
    "numpy.in1d": lambda values, among: np.isin(np.ravel(values), among),
    "numpy.infty": "numpy.inf",
    "numpy.int": "builtins.int",
    "numpy.mat": "numpy.asmatrix",
    "numpy.math": "math",
    "numpy.object": "builtins.object",
    "numpy.product": "numpy.prod",
    "numpy.round_": "numpy.round",
    "numpy.row_stack": "numpy.vstack",
    "numpy.str": "builtins.str",
    "numpy.trapz": "numpy.trapezoid",
    "pandas.datetime": "datetime.datetime",
    "pandas.io.json.json_normalize": "pandas.json_normalize",
    "pandas.np": "numpy",
    "pandas.rolling_mean": lambda values, window: values.rolling(window).mean(),
    "pandas.rolling_std": lambda values, window: values.rolling(window).std(),
    "pandas.scatter_matrix": "pandas.plotting.scatter_matrix",
    "pandas.tools.plotting": "pandas.plotting",
    "pandas.value_counts": lambda values, **options: pd.Series(values).value_counts(**options),
    "pandas.DataFrame.applymap": "pandas.DataFrame.map",
    "pandas.DataFrame.as_matrix": lambda table, columns=slice(None): table.loc[:, columns].values,
    "pandas.DataFrame.get_value": lambda table, row, column: table.at[row, column],
    "pandas.DataFrame.get_values": "pandas.DataFrame.to_numpy",
    "pandas.DataFrame.iteritems": "pandas.DataFrame.items",
    "pandas.DataFrame.mad": lambda table: (table - table.mean()).abs().mean(),
    "pandas.DataFrame.set_value": stand_ins.set_value,
    "pandas.Series.as_matrix": "pandas.Series.to_numpy",
    "pandas.Series.get_values": "pandas.Series.to_numpy",
    "pandas.Series.iteritems": "pandas.Series.items",
    "pandas.Series.mad": lambda column: (column - column.mean()).abs().mean(),
    "pandas.Series.nonzero": lambda column: column.to_numpy().nonzero(),
    "pandas.Series.ravel": "pandas.Series.to_numpy",
    "pandas.Series.reshape": lambda column, *shape: column.to_numpy().reshape(*shape),
    f"{DATES}.week": property(lambda dates: dates.isocalendar().week),
    f"{DATES}.weekday_name": property(lambda dates: dates.day_name()),
    f"{DATES}.weekofyear": property(lambda dates: dates.isocalendar().week),
    f"{STYLER}.applymap": f"{STYLER}.map",
    f"{STYLER}.hide_index": f"{STYLER}.hide",
    f"{STYLER}.set_precision": lambda styler, precision: styler.format(precision=precision),
    "scipy.integrate.cumtrapz": "scipy.integrate.cumulative_trapezoid",
    "scipy.integrate.simps": "scipy.integrate.simpson",
    "scipy.integrate.trapz": "scipy.integrate.trapezoid",
    "scipy.misc.comb": "scipy.special.comb",
    "scipy.misc.factorial": "scipy.special.factorial",
    "scipy.misc.logsumexp": "scipy.special.logsumexp",
    "scipy.stats.binom_test": stand_ins.binom_test,
    "scipy.stats.chisqprob": "scipy.stats.chi2.sf",
    **{f"scipy.{name}": f"numpy.{name}" for name in NUMPY_IN_SCIPY.split()},
    "sklearn.cross_validation": "sklearn.model_selection",
    "sklearn.datasets.samples_generator": "sklearn.datasets",
    "sklearn.externals.joblib": "joblib",
    "sklearn.externals.six.StringIO": "io.StringIO",
    "sklearn.grid_search": "sklearn.model_selection",
    "sklearn.learning_curve": "sklearn.model_selection",
    "sklearn.base.BaseEstimator.get_feature_names": stand_ins.get_feature_names,
    f"{METRICS}.jaccard_similarity_score": f"{METRICS}.accuracy_score",
    f"{METRICS}.plot_confusion_matrix": f"{METRICS}.ConfusionMatrixDisplay.from_estimator",
    f"{METRICS}.plot_roc_curve": f"{METRICS}.RocCurveDisplay.from_estimator",
    "sklearn.preprocessing.Imputer": stand_ins.imputer,
    "matplotlib.axes.Axes.set_axis_bgcolor": "matplotlib.axes.Axes.set_facecolor",
    "matplotlib.cm.get_cmap": "matplotlib.pyplot.get_cmap",
    "matplotlib.mlab.normpdf": "scipy.stats.norm.pdf",
    "seaborn.factorplot": stand_ins.factorplot,
    "seaborn.plt": "matplotlib.pyplot",
    "statsmodels.formula.api.Logit": "statsmodels.api.Logit",
    "statsmodels.formula.api.OLS": "statsmodels.api.OLS",
}


def restore_names(words: Collection[str]) -> None:
    """Brings back each removed name that is among the words."""
    for old, new in REMOVED_NAMES.items():
        if old.rpartition(".")[2] in words:
            _put(old, pkgutil.resolve_name(new) if isinstance(new, str) else new)


def _put(path: str, value: Any) -> None:
    """Gives the dotted name that value, unless the installed version still has it."""
    owner_path, _, name = path.rpartition(".")
    try:
        owner = pkgutil.resolve_name(owner_path)
    except (ImportError, AttributeError):  # its module is gone too
        owner = ModuleType(owner_path)
        _put(owner_path, owner)
    if hasattr(owner, name):
        return
    setattr(owner, name, value)
    if isinstance(value, ModuleType):
        sys.modules[path] = value
