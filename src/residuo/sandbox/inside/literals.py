"""Telling code that only types a value in from code that computes one."""

import ast
from collections.abc import Collection, Iterable

# Calls that only hold, convert or show what they are given.
PASSIVE = """
    DataFrame Decimal Index MultiIndex Series StringIO Timedelta Timestamp array asarray astype
    bool copy date datetime dict display float float32 float64 format from_dict from_records
    from_tuples int int64 list literal_eval loads matrix print rename rename_axis reshape round
    set set_index str to_datetime tuple zip
"""
LIBRARIES = "np", "numpy", "pd", "pandas", "io", "json", "ast"
CLASSES = "DataFrame", "MultiIndex", "datetime"
INERT = (
    *(ast.Assign, ast.AnnAssign, ast.Expr, ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict),
    *(ast.UnaryOp, ast.JoinedStr, ast.FormattedValue, ast.keyword, ast.expr_context, ast.unaryop),
)


def is_literal(node: ast.AST, typed: Collection[str] = ()) -> bool:
    """Whether it computes nothing. `typed` are the names that hold such values."""
    if isinstance(node, ast.Name):
        return not isinstance(node.ctx, ast.Load) or node.id in (*typed, "float", "int", "str")
    if isinstance(node, ast.Attribute):
        return node.attr in ("nan", "inf", "NA", "NaT")
    parts = _passed_through(node)
    return parts is not None and all(is_literal(part, typed) for part in parts)


def _passed_through(node: ast.AST) -> Iterable[ast.AST] | None:
    """The parts that it only holds, converts or shows; None if it computes something itself."""
    if isinstance(node, ast.Call):
        return _passive_arguments(node)
    if isinstance(node, ast.BinOp):  # times one, or plus nothing
        neutral = 0 if isinstance(node.op, ast.Add | ast.Sub) else 1
        return [node.left] if getattr(node.right, "value", None) == neutral else None
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        return [node.value, node.slice]
    return ast.iter_child_nodes(node) if isinstance(node, INERT) else None


def _passive_arguments(call: ast.Call) -> list[ast.AST] | None:
    name = _called(call)
    reads_typed_text = name == "read_csv" and bool(call.args) and isinstance(call.args[0], ast.Call)
    if name not in PASSIVE.split() and not reads_typed_text:
        return None
    arguments: list[ast.AST] = [*call.args, *call.keywords]
    owner = getattr(call.func, "value", None)
    is_library = getattr(owner, "id", "") in LIBRARIES or getattr(owner, "attr", "") in CLASSES
    if owner and not is_library:
        arguments.append(owner)
    return arguments


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))
