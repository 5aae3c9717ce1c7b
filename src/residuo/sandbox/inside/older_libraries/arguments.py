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
# By function, keyword and old value: the options that now say the same.
VALUES: dict[tuple[str, str, Any], dict[str, Any]] = {
    ("pandas.date_range", "freq", "H"): {"freq": "h"},
    ("pandas.date_range", "freq", "M"): {"freq": "ME"},
    ("pandas.read_csv", "delim_whitespace", True): {"sep": r"\s+"},
    ("pandas.read_csv", "error_bad_lines", False): {"on_bad_lines": "skip"},
    ("pandas.read_table", "delim_whitespace", True): {"sep": r"\s+"},
    ("pandas.Series.between", "inclusive", True): {"inclusive": "both"},
    ("pandas.Series.between", "inclusive", False): {"inclusive": "neither"},
    ("sklearn.ensemble.RandomForestClassifier", "max_features", "auto"): {},
    ("sklearn.ensemble.RandomForestRegressor", "criterion", "mse"): {},
    ("sklearn.ensemble.RandomForestRegressor", "max_features", "auto"): {},
    ("sklearn.linear_model.LogisticRegression", "multi_class", "auto"): {},
    ("sklearn.linear_model.LogisticRegression", "multi_class", "multinomial"): {},
    ("sklearn.linear_model.SGDClassifier", "loss", "log"): {"loss": "log_loss"},
    ("sklearn.tree.DecisionTreeRegressor", "criterion", "mse"): {},
}
# By function: how many arguments it still takes by position, and the names of those that followed.
POSITIONS = {
    "pandas.concat": (1, "axis join"),
    "pandas.DataFrame.any": (1, "axis"),
    "pandas.DataFrame.drop": (2, "axis"),
    "pandas.DataFrame.dropna": (1, "axis how"),
    "pandas.DataFrame.pivot": (1, "index columns values"),
    "pandas.DataFrame.sort_values": (2, "axis ascending"),
    "pandas.Series.drop": (2, "axis"),
    "pandas.Series.str.rsplit": (2, "n expand"),
    "pandas.Series.str.split": (2, "n expand"),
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
    for (path, keyword, value), options in VALUES.items():
        if keyword in words:
            _adapt(path, functools.partial(_with_value, keyword, value, options), words)
    for path, (kept, names) in POSITIONS.items():
        _adapt(path, functools.partial(_with_positions, kept, names.split()), words)
    for plot in SEABORN_PLOTS.split():
        _adapt(f"seaborn.{plot}", _with_x_and_y_first, words)
    for splitter in "KFold", "StratifiedKFold":
        _adapt(f"sklearn.model_selection.{splitter}", _with_idle_seed, words)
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


def _with_value(keyword: str, value: Any, new: dict[str, Any], function: Function) -> Function:
    def call(*args: Any, **options: Any) -> Any:
        given = options.get(keyword)
        if type(given) is type(value) and given == value:
            del options[keyword]
            options |= new
        return function(*args, **options)

    return call


def _with_positions(kept: int, names: list[str], function: Function) -> Function:
    def call(*args: Any, **options: Any) -> Any:
        named = dict(zip(names, args[kept:], strict=False))
        return function(*args[:kept], *args[kept + len(names) :], **named, **options)

    return call


def _with_idle_seed(splitter: Function) -> Function:
    """A seed was ignored where nothing was shuffled."""

    def call(*args: Any, **options: Any) -> Any:
        if not options.get("shuffle"):
            options.pop("random_state", None)
        return splitter(*args, **options)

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
