"""Recognising code that may work on the student's machine, and fails or misleads only here.

An obstacle earns nothing. It sends an answer that is not right to review, with its cause.
"""

import ast
import linecache
import re
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import Any

import pandas as pd

from ...protocol.records import Obstacle, Raised
from .names import nodes_in, root_name, seemingly_mutated_by
from .older_libraries.arguments import KEYWORDS, VALUES
from .older_libraries.meaning import (
    is_part_of_variable,
    replaced_statistics,
    replaces_a_pattern,
    summarises_a_table,
)
from .older_libraries.names import REMOVED_NAMES
from .source import Source

HAS_PANDAS_3 = int(pd.__version__.partition(".")[0]) >= 3
CHART_LIBRARIES = {"altair", "bokeh", "holoviews", "hvplot", "lets_plot", "pygal"}
PROCESS_LIBRARIES = {"concurrent", "multiprocessing", "subprocess"}
INDEXERS = "at", "iat", "iloc", "loc"
MISSING_LIBRARY = re.compile(
    r"ModuleNotFoundError|optional dependency|Import \w+. failed|find plotting backend"
)
# What each library once accepted, by the error that it gives now, besides the tables of old names.
REMOVED = {
    "pandas": re.compile(
        r"""no[ ]attribute[ ]'(append|applymap|backfill|bool|first|iteritems|ix|last|mad|pad
            |ravel|swapaxes|view|week|weekofyear)'
        | keyword[ ]argument[ ]'(axis|convert_dtype|date_parser|delim_whitespace|downcast
            |error_bad_lines|infer_datetime_format|kind|method|squeeze)'
        | Invalid[ ]frequency:[ ]\d*(B?[MQYA]|AS|SM|[HTSLUN])\b
        | Invalid[ ]value[ ].*[ ]for[ ]dtype
        | invalid[ ]error[ ]value
        | \b(any|concat|drop|dropna|pivot|r?split|sort_values)\(\)[ ]takes[ ].*[ ]positional
        | nested[ ]renamer
        | Cannot[ ]subset[ ]columns[ ]with[ ]a[ ]tuple
        | assignment[ ]destination[ ]is[ ]read-only""",
        re.VERBOSE,
    ),
    "numpy": re.compile(r"only 0-dimensional arrays can be"),
    "scipy": re.compile(r"required positional argument: 'confidence'"),
    "sklearn": re.compile(r"argument '(normalize|squared)'|'plot_\w+'"),
    "matplotlib": re.compile(r"'seaborn[\w-]*' is not"),
    "seaborn": re.compile(r"takes from 0 to 1 positional|multiple values for argument 'data'"),
    "statsmodels": re.compile(r"keyword argument 'unbiased'"),
}
SAYS_REMOVED = re.compile(r"(was|has been) removed|no longer supported|deprecated alias")


def obstacles_in_error(
    error: BaseException, raised: Raised, namespace: Mapping[str, Any]
) -> tuple[Obstacle, ...]:
    """At most one: a missing library, a refusal of the sandbox, or a change in a library."""
    text = f"{raised.kind}: {raised.text}"
    if isinstance(error, ModuleNotFoundError) and _is_removed_module(error.name or ""):
        return (Obstacle("version", raised.line, str(error.name).partition(".")[0]),)
    if MISSING_LIBRARY.search(text):
        return (Obstacle("library", raised.line),)
    if _is_refusal(error, raised):
        return (Obstacle("refused", raised.line),)
    if HAS_PANDAS_3 and _takes_label_for_position(error):
        return (Obstacle("position", raised.line, "pandas"),)
    for library in _libraries_behind(error, raised, namespace):
        if _tells_of_a_change(text, library):
            return (Obstacle("version", raised.line, library),)
    return ()


def _is_removed_module(module: str) -> bool:
    return "." in module and any(f"{old}.".startswith(f"{module}.") for old in REMOVED_NAMES)


def _tells_of_a_change(error: str, library: str) -> bool:
    """Whether an error's text is what that library now says of something that it once had."""
    names = [old.rpartition(".")[2] for old in REMOVED_NAMES if old.startswith(f"{library}.")]
    keywords = [old for path, old, *_ in (*KEYWORDS, *VALUES) if path.startswith(f"{library}.")]
    if not names:
        return False
    signs = [f"{lack} '{name}'" for name in names for lack in ("no attribute", "import name")]
    signs += [f"keyword argument '{keyword}'" for keyword in keywords]
    is_listed = library in REMOVED and REMOVED[library].search(error)
    return bool(is_listed or SAYS_REMOVED.search(error) or any(sign in error for sign in signs))


def _is_refusal(error: BaseException, raised: Raised) -> bool:
    """Whether confinement denied a process, the network, or a file outside the scratch folder."""
    is_of_the_system = isinstance(error, OSError | NotImplementedError)
    if is_of_the_system and raised.library in PROCESS_LIBRARIES:
        return True
    kinds = {kind.__name__ for kind in type(error).__mro__}
    return bool(kinds & {"PermissionError", "URLError", "ConnectionError", "gaierror"})


def _takes_label_for_position(error: BaseException) -> bool:
    """Before pandas 3, `series[1]` was the second value wherever the labels were not numbers."""
    if not isinstance(error, KeyError):
        return False
    for frame, _ in traceback.walk_tb(error.__traceback__):
        series, key = frame.f_locals.get("self"), frame.f_locals.get("key")
        is_pandas = frame.f_globals.get("__name__") == "pandas.core.series"
        if is_pandas and frame.f_code.co_name == "__getitem__" and isinstance(series, pd.Series):
            positions = pd.Series(key).to_numpy()
            are_in_range = positions.dtype.kind in "iu" and (abs(positions) <= len(series)).all()
            return bool(are_in_range) and series.index.dtype.kind not in "iuf"
    return False


def _libraries_behind(
    error: BaseException, raised: Raised, namespace: Mapping[str, Any]
) -> list[str]:
    """A call that does not fit its signature fails in the student's own frame, hence the line."""
    if isinstance(error, ImportError):
        return [(error.name or "").partition(".")[0]]
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    packages = [str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames]
    libraries = [package for package in packages if package not in ("__main__", "residuo")]
    # Seaborn hands the keywords that it no longer knows on to matplotlib, which then raises.
    raising_and_called = [*libraries[-1:], *libraries[:1]]
    if isinstance(error, AttributeError) and error.obj is not None:
        return [_library_of(error.obj), *raising_and_called]
    if libraries:
        return raising_and_called
    if isinstance(error, TypeError | ValueError):
        named = [_library_of(namespace.get(word)) for word in re.findall(r"\w+", raised.line)]
        return [*named, "pandas", "numpy"]  # their objects are often local, and so out of sight
    return []


def _library_of(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    owner = value if callable(value) else type(value)
    return str(getattr(owner, "__module__", "")).partition(".")[0]


def obstacles_in_code(
    statement: ast.stmt, cell: Source, namespace: dict[str, Any]
) -> Iterator[Obstacle]:
    """Those that raise nothing, and so must be read off the code."""
    for node in nodes_in(statement):
        if kind := _silent_obstacle(node, cell.statements, namespace):
            line = cell.text.split("\n")[node.lineno - 1].strip()[:200]  # type: ignore[attr-defined]
            yield Obstacle(kind, line, "" if kind == "chart" else "pandas")


def _silent_obstacle(node: ast.AST, cell: Sequence[ast.stmt], namespace: dict[str, Any]) -> str:
    if isinstance(node, ast.Name):
        return "chart" if _library_of(namespace.get(node.id)) in CHART_LIBRARIES else ""
    if not HAS_PANDAS_3:
        return ""
    if isinstance(node, ast.Compare | ast.Call) and _tests_for_object_dtype(node):
        return "object-dtype" if pd.get_option("future.infer_string") else ""
    if isinstance(node, ast.Call) and _has_changed_meaning(node, namespace):
        return "version"
    changed = _changed_in_place(node)
    if isinstance(changed, ast.Name):
        is_column = changed.id in _columns_taken(cell)
    else:  # a notebook may have silenced the warning of this, by replacing `warnings.warn`
        is_column = is_part_of_variable(changed) and isinstance(
            namespace.get(root_name(changed)), pd.DataFrame
        )
    return "chained-assignment" if is_column else ""


def _has_changed_meaning(call: ast.Call, namespace: Mapping[str, Any]) -> bool:
    is_statistic = bool(replaced_statistics(call)) or summarises_a_table(call, namespace)
    return is_statistic or replaces_a_pattern(call)


def _tests_for_object_dtype(node: ast.Compare | ast.Call) -> bool:
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", getattr(node.func, "id", "")) == "is_object_dtype"
    code = ast.unparse(node)
    return bool(re.search(r"\bobject_?\b", code) or ("'O'" in code and "dtype" in code))


def _changed_in_place(node: ast.AST) -> Any:
    """The expression whose value the node changes, if it does."""
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
        target = node.value
        is_indexer = isinstance(target, ast.Attribute) and target.attr in INDEXERS
        return getattr(target, "value", None) if is_indexer else target
    if isinstance(node, ast.Call) and any(option.arg == "inplace" for option in node.keywords):
        return getattr(node.func, "value", None)
    return None


def _columns_taken(cell: Sequence[ast.stmt]) -> dict[str, str]:
    """The table behind each name set as in `price = df["price"]`. They once shared their values."""
    tables = {}
    for node in (node for statement in cell for node in nodes_in(statement)):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Subscript):
            key = node.value.slice
            if isinstance(key, ast.Constant) and isinstance(key.value, str):
                tables[getattr(node.targets[0], "id", "")] = root_name(node.value)
    return tables


def tables_meant_by(statement: ast.stmt, cell: Source) -> set[str]:
    """Those that it would have changed in pandas 2, through a column taken from them."""
    tables = _columns_taken(cell.statements)
    return {tables[name] for name in seemingly_mutated_by(statement) if name in tables}


@cache
def warned_obstacles() -> list[Obstacle]:
    """A list that gets the next obstacle that is met in passing, such as a filtered warning."""
    found: list[Obstacle] = []
    original = warnings.warn

    def warn(
        message: Any, category: Any = None, stacklevel: int = 1, *more: Any, **options: Any
    ) -> None:
        if getattr(category, "__name__", "") == "ChainedAssignmentError":
            note_obstacle("chained-assignment", "pandas")
        original(message, category, max(stacklevel, 1) + 1, *more, **options)

    warnings.warn = warn
    return found


def note_obstacle(kind: str, library: str = "") -> None:
    """Records it at the student's line that is running, unless one is recorded already."""
    if not warned_obstacles():
        warned_obstacles().append(Obstacle(kind, _running_line(), library))


def _running_line() -> str:
    for frame, number in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_filename.startswith("<cell"):
            return linecache.getline(frame.f_code.co_filename, number).strip()[:200]
    return ""
