"""Code whose meaning has changed since pandas 2 without any error, and how it is rewritten."""

import ast
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

# Called in place on a column, these changed its table too.
FILLING_METHODS = {"bfill", "clip", "ffill", "fillna", "interpolate", "mask", "replace", "where"}
# Given to one of these calls, NumPy's function stood for pandas' method of that name, which skips
# missing values and divides by n - 1.
AGGREGATING_CALLS = {"NamedAgg", "agg", "aggregate", "crosstab", "pivot_table", "transform"}
REPLACED_STATISTIC = re.compile(r"(np|numpy)\.(?P<method>median|std|var)")
# `np.mean(table)` and the like gave one value for each column, and now give one for all.
WHOLE_TABLE_STATISTICS = "max", "mean", "min"
REGULAR_EXPRESSION = re.compile(r"\[.+\]|\\[dDsSwW$.()]|.\|.|\.[*+]|^\^.")
SET_IN_COLUMN = "__residuo_set_in_column__"


class OlderMeaning(ast.NodeTransformer):
    """Rewrites code whose meaning has changed without an error, to do what it once did."""

    def __init__(self) -> None:
        self.methods: dict[ast.AST, str] = {}

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.methods |= replaced_statistics(node)
        if replaces_a_pattern(node):
            option = ast.keyword("regex", ast.copy_location(ast.Constant(True), node))
            node.keywords.append(ast.copy_location(option, node))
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


def replaces_a_pattern(call: ast.Call) -> bool:
    """Whether it is `.str.replace("[$,]", "")`, which once took a regular expression."""
    if getattr(call.func, "attr", "") != "replace" or not call.args:
        return False
    is_of_text = ast.unparse(call.func).endswith(".str.replace")
    says_so = any(option.arg in ("regex", None) for option in call.keywords)
    old = call.args[0]
    is_pattern = isinstance(old, ast.Constant) and bool(REGULAR_EXPRESSION.search(str(old.value)))
    return is_of_text and is_pattern and not says_so


def summarises_a_table(call: ast.Call, namespace: Mapping[str, Any]) -> bool:
    """Whether it is `np.mean(table)` or the like, with no axis."""
    if getattr(call.func, "attr", "") not in WHOLE_TABLE_STATISTICS or len(call.args) != 1:
        return False
    table = namespace.get(getattr(call.args[0], "id", ""))
    return isinstance(table, pd.DataFrame) and not call.keywords


def is_part_of_variable(node: ast.expr) -> bool:
    """Whether it is written as a part of a variable, as `df["x"]` and `df.x` are."""
    return isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.value, ast.Name)


def _parsed_at(original: ast.stmt, code: str) -> ast.stmt:
    [statement] = ast.parse(code).body
    for node in ast.walk(statement):
        ast.copy_location(node, original)
    return statement


def set_in_column(table: Any, name: Any, rows: Any, value: Any) -> None:
    column = table[name]
    column[rows] = value
    if isinstance(table, pd.DataFrame):
        table[name] = column
