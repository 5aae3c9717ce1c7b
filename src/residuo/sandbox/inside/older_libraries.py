"""Imitating pandas 1 and 2 and the libraries of their time, which many students still have.

Only a notebook that has failed for such a reason is run this way, and only for those answers.
"""

import ast
import builtins
import functools
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from pandas.api.typing import DataFrameGroupBy

# Called in place on a column, these changed its table too.
FILLING_METHODS = {"bfill", "clip", "ffill", "fillna", "interpolate", "mask", "replace", "where"}
FREQUENCIES = {"M": "ME", "Q": "QE", "Y": "YE", "A": "YE", "H": "h", "T": "min", "S": "s"}
# Given to one of these calls, NumPy's function stood for pandas' method of that name, which skips
# missing values and divides by n - 1.
AGGREGATING_CALLS = {"NamedAgg", "agg", "aggregate", "crosstab", "pivot_table", "transform"}
REPLACED_STATISTIC = re.compile(r"(np|numpy)\.(?P<method>median|std|var)")
# pandas 1 left out the columns for which these could not be computed.
STATISTICS = "corr cov max mean median min prod quantile sem skew std sum var"
SET_IN_COLUMN = "__residuo_set_in_column__"


def imitate_older_libraries() -> None:
    pd.set_option("future.infer_string", False)
    vars(builtins)[SET_IN_COLUMN] = _set_in_column
    vars(np).setdefault("trapz", np.trapezoid)
    pd.DataFrame.applymap = pd.DataFrame.map
    pd.Series.__getitem__ = _also_by_position(pd.Series.__getitem__)
    for table in pd.Series, pd.DataFrame:
        table.resample = _with_old_frequencies(table.resample)
        table.fillna = _with_fill_method(table.fillna)
    Axes.boxplot = _with_labels(Axes.boxplot)  # type: ignore[method-assign]
    pyplot.boxplot = _with_labels(pyplot.boxplot)
    _imitate_pandas_1()


def _imitate_pandas_1() -> None:
    """Each of these takes effect only where today's pandas would raise."""
    from pandas.io.formats.style import Styler  # slow to import, and seldom needed

    for table in pd.DataFrame, DataFrameGroupBy:
        for name in STATISTICS.split():
            setattr(table, name, _skipping_text(getattr(table, name)))
    for table in pd.Series, pd.DataFrame:
        table.append = _append
        table.iteritems = table.items
        table.drop = _with_positional_axis(table.drop)
    DataFrameGroupBy.get_group = _also_by_bare_key(DataFrameGroupBy.get_group)
    Styler.hide_index = Styler.hide
    Styler.set_precision = lambda styler, precision: styler.format(precision=precision)
    pd.Index.name = pd.Index.name.deleter(lambda index: setattr(index, "name", None))


class OlderMeaning(ast.NodeTransformer):
    """Rewrites code whose meaning has changed without an error, to do what it once did."""

    def __init__(self) -> None:
        self.methods: dict[ast.AST, str] = {}

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.methods |= replaced_statistics(node)
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """`agg(np.std)` becomes `agg("std")`."""
        if node in self.methods:
            return ast.copy_location(ast.Constant(self.methods[node]), node)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        """`df["x"].fillna(0, inplace=True)` becomes `df["x"] = df["x"].fillna(0)`."""
        self.generic_visit(node)
        call = node.value
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Attribute):
            return node
        options = [each for each in call.keywords if ast.unparse(each) != "inplace=True"]
        is_in_place = len(options) < len(call.keywords)
        if not (
            is_in_place
            and call.func.attr in FILLING_METHODS
            and is_part_of_variable(call.func.value)
        ):
            return node
        copying = ast.Call(call.func, call.args, options)
        return _parsed_at(node, f"{ast.unparse(call.func.value)} = {ast.unparse(copying)}")

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        """`df["x"][rows] = 0`. Whether `df` is a table shows only when it runs."""
        self.generic_visit(node)
        [target, *others] = node.targets
        if others or not isinstance(target, ast.Subscript):
            return node
        column = target.value
        if not isinstance(column, ast.Subscript) or not isinstance(column.slice, ast.Constant):
            return node
        parts = map(ast.unparse, (column.value, column.slice, target.slice, node.value))
        table, name, rows, value = parts
        rows = f"__import__('numpy').s_[{rows}]"
        return _parsed_at(node, f"{SET_IN_COLUMN}({table}, {name}, {rows}, {value})")


def replaced_statistics(call: ast.Call) -> dict[ast.AST, str]:
    """The NumPy functions among its arguments, each with the method that pandas 2 used instead."""
    if getattr(call.func, "attr", "") not in AGGREGATING_CALLS:
        return {}
    methods: dict[ast.AST, str] = {}
    arguments = [*call.args, *(option.value for option in call.keywords)]
    while arguments:
        argument = arguments.pop()
        if isinstance(argument, ast.List | ast.Tuple | ast.Set):
            arguments += argument.elts
        elif isinstance(argument, ast.Dict):
            arguments += argument.values
        elif found := REPLACED_STATISTIC.fullmatch(ast.unparse(argument)):
            methods[argument] = found["method"]
    return methods


def is_part_of_variable(node: ast.expr) -> bool:
    """Whether it is written as a part of a variable, as `df["x"]` and `df.x` are."""
    return isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.value, ast.Name)


def _parsed_at(original: ast.stmt, code: str) -> ast.stmt:
    [statement] = ast.parse(code).body
    for node in ast.walk(statement):
        ast.copy_location(node, original)
    return statement


def _set_in_column(table: Any, name: Any, rows: Any, value: Any) -> None:
    column = table[name]
    column[rows] = value
    if isinstance(table, pd.DataFrame):
        table[name] = column


def _also_by_position(get: Callable[..., Any]) -> Callable[..., Any]:
    def get_item(series: pd.Series, key: Any) -> Any:
        try:
            return get(series, key)
        except KeyError:
            if series.index.dtype.kind in "iuf" or np.asarray(key).dtype.kind not in "iu":
                raise
            return series.iloc[key]

    return get_item


def _skipping_text(statistic: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(statistic)
    def computed(table: Any, *args: Any, **options: Any) -> Any:
        try:
            return statistic(table, *args, **options)
        except (TypeError, ValueError):
            return statistic(table, *args, **{"numeric_only": True, **options})

    return computed


def _append(table: Any, other: Any, ignore_index: bool = False, sort: bool = False) -> Any:
    """A table takes rows, as dicts or Series, or other tables. A Series takes other Series."""
    parts = other if isinstance(other, list) else [other]
    if isinstance(table, pd.DataFrame):
        parts = [part if isinstance(part, pd.DataFrame) else pd.DataFrame([part]) for part in parts]
    if not len(table):  # its columns have no type yet, and must not decide that of the others
        table = table.astype(parts[0].dtypes if table.ndim == 1 else _shared_types(table, parts[0]))
    return pd.concat([table, *parts], ignore_index=ignore_index, sort=sort)


def _shared_types(table: pd.DataFrame, other: pd.DataFrame) -> dict[Any, Any]:
    return {name: dtype for name, dtype in other.dtypes.items() if name in table}


def _with_positional_axis(drop: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(drop)
    def dropped(table: Any, labels: Any = None, axis: Any = 0, **options: Any) -> Any:
        return drop(table, labels, axis=axis, **options)

    return dropped


def _also_by_bare_key(get_group: Callable[..., Any]) -> Callable[..., Any]:
    """After `groupby(["sex"])`, a group's key was "F", and is now `("F",)`."""

    @functools.wraps(get_group)
    def group(groups: Any, key: Any) -> Any:
        try:
            return get_group(groups, key)
        except KeyError:
            return get_group(groups, (key,))

    return group


def _with_old_frequencies(resample: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(resample)
    def resampled(table: Any, rule: Any, *args: Any, **options: Any) -> Any:
        if isinstance(rule, str):
            rule = re.sub(r"^(\d*)([MQYAHTS])$", lambda m: m[1] + FREQUENCIES[m[2]], rule)
        return resample(table, rule, *args, **options)

    return resampled


def _with_fill_method(fillna: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(fillna)
    def filled(table: Any, *args: Any, method: str | None = None, **options: Any) -> Any:
        if method is None:
            return fillna(table, *args, **options)
        return (table.ffill if method in ("ffill", "pad") else table.bfill)(**options)

    return filled


def _with_labels(boxplot: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(boxplot)
    def drawn(*args: Any, labels: Any = None, **options: Any) -> Any:
        if labels is not None:
            options["tick_labels"] = labels
        return boxplot(*args, **options)

    return drawn
