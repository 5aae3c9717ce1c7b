"""The arguments that libraries once took, and how each is given today."""

import functools
import pkgutil
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

Function = Callable[..., Any]

AXES = "matplotlib.axes.Axes"
# By function and old keyword: today's keyword, or None if leaving it out changes no result.
KEYWORDS: dict[tuple[str, str], str | None] = {
    ("numpy.histogram", "normed"): "density",
    ("pandas.read_csv", "infer_datetime_format"): None,
    ("pandas.read_excel", "sheetname"): "sheet_name",
    ("pandas.to_datetime", "infer_datetime_format"): None,
    ("pandas.DataFrame.info", "null_counts"): "show_counts",
    ("scipy.stats.rv_continuous.interval", "alpha"): "confidence",
    ("scipy.stats.rv_discrete.interval", "alpha"): "confidence",
    ("sklearn.cluster.AgglomerativeClustering", "affinity"): "metric",
    ("sklearn.cluster.KMeans", "n_jobs"): None,
    ("sklearn.ensemble.AdaBoostClassifier", "base_estimator"): "estimator",
    ("sklearn.ensemble.BaggingClassifier", "base_estimator"): "estimator",
    ("sklearn.linear_model.LinearRegression", "normalize"): None,
    ("sklearn.model_selection.GridSearchCV", "iid"): None,
    ("sklearn.preprocessing.OneHotEncoder", "sparse"): "sparse_output",
    ("matplotlib.pyplot.annotate", "s"): "text",
    ("matplotlib.pyplot.bar", "left"): "x",
    ("matplotlib.pyplot.boxplot", "labels"): "tick_labels",
    (f"{AXES}.boxplot", "labels"): "tick_labels",
    (f"{AXES}.grid", "b"): "visible",
    (f"{AXES}.hist", "normed"): "density",
    ("matplotlib.pyplot.stem", "use_line_collection"): None,
    ("seaborn.FacetGrid", "size"): "height",
    ("seaborn.catplot", "size"): "height",
    ("seaborn.jointplot", "size"): "height",
    ("seaborn.jointplot", "stat_func"): None,
    ("seaborn.lmplot", "size"): "height",
    ("seaborn.scatterplot", "ci"): None,
    ("statsmodels.tsa.seasonal.seasonal_decompose", "freq"): "period",
}
# By function and keyword: the old values that are now written otherwise. None leaves it out.
VALUES: dict[tuple[str, str], dict[Any, Any]] = {
    ("sklearn.ensemble.RandomForestClassifier", "max_features"): {"auto": "sqrt"},
    ("sklearn.ensemble.RandomForestRegressor", "max_features"): {"auto": None},
    ("sklearn.ensemble.RandomForestRegressor", "criterion"): {"mse": None},
    ("sklearn.linear_model.LogisticRegression", "multi_class"): {"auto": None, "multinomial": None},
    ("sklearn.linear_model.SGDClassifier", "loss"): {"log": "log_loss"},
    ("sklearn.tree.DecisionTreeRegressor", "criterion"): {"mse": None},
}
# Before seaborn 0.12, these took x and y first.
SEABORN_PLOTS = """
    barplot boxplot catplot countplot jointplot kdeplot lineplot lmplot pointplot regplot relplot
    residplot scatterplot stripplot swarmplot violinplot
"""


def accept_old_arguments(words: Collection[str]) -> None:
    """Adapts each function that is among the words, with its old keyword."""
    for (path, old), new in KEYWORDS.items():
        if old in words:
            _adapt(path, functools.partial(_with_keyword, old, new), words)
    for (path, keyword), values in VALUES.items():
        if keyword in words:
            _adapt(path, functools.partial(_with_values, keyword, values), words)
    for plot in SEABORN_PLOTS.split():
        _adapt(f"seaborn.{plot}", _with_x_and_y_first, words)
    _adapt("matplotlib.style.use", _with_seaborn_styles, words)
    _adapt("scipy.stats.linregress", _with_objects, words)
    _adapt("scipy.stats.pearsonr", _with_objects, words)
    _adapt("sklearn.metrics.mean_squared_error", _with_squared, words)


def _adapt(path: str, adapted: Callable[[Function], Function], words: Collection[str]) -> None:
    """Replaces a function, or a class's constructor. Others may call it for the student."""
    owner_path, _, name = path.rpartition(".")
    is_called_by_others = path.startswith(AXES) or (name == "catplot" and "factorplot" in words)
    if name not in words and not is_called_by_others:
        return
    owner = pkgutil.resolve_name(owner_path)
    if isinstance(getattr(owner, name), type):
        owner, name = getattr(owner, name), "__init__"
    original = getattr(owner, name)
    setattr(owner, name, functools.wraps(original)(adapted(original)))


def _with_keyword(old: str, new: str | None, function: Function) -> Function:
    def call(*args: Any, **options: Any) -> Any:
        if old in options:
            value = options.pop(old)
            if new:
                options[new] = value
        return function(*args, **options)

    return call


def _with_values(keyword: str, values: dict[Any, Any], function: Function) -> Function:
    def call(*args: Any, **options: Any) -> Any:
        old = options.get(keyword)
        if isinstance(old, str) and old in values:
            del options[keyword]
            if values[old] is not None:
                options[keyword] = values[old]
        return function(*args, **options)

    return call


def _with_x_and_y_first(plot: Function) -> Function:
    def call(*args: Any, **options: Any) -> Any:
        # Today the first is the table, which an old call names, or does without.
        is_x = "x" not in options and ("data" in options or np.ndim(options.get("y", "")) > 0)
        if len(args) > 1 or is_x:
            return plot(**dict(zip(("x", "y", "hue", "data"), args, strict=False)), **options)
        return plot(*args, **options)

    return call


def _with_seaborn_styles(use: Function) -> Function:
    def call(style: Any) -> Any:
        is_old = isinstance(style, str) and "v0_8" not in style
        return use(style.replace("seaborn", "seaborn-v0_8") if is_old else style)

    return call


def _with_objects(statistic: Function) -> Function:
    """SciPy took numbers in a column of type `object`."""

    def call(*args: Any, **options: Any) -> Any:
        samples = [np.asarray(sample, dtype=float) for sample in args[:2]]
        return statistic(*samples, *args[2:], **options)

    return call


def _with_squared(mean_squared_error: Function) -> Function:
    def call(*args: Any, squared: bool = True, **options: Any) -> Any:
        error = mean_squared_error(*args, **options)
        return error if squared else np.sqrt(error)

    return call
