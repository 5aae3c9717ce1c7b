"""A settings file as statements, each with the settings that it touches and the code it needs."""

import ast
import importlib.util
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from ...judge.fingerprint import imported_by

Key = tuple[str, ...]  # ("Residuo", "due") for c.Residuo.due
SCOPES = ast.FunctionDef, ast.ClassDef


@dataclass(frozen=True, eq=False)
class Statement:
    above: tuple[str, ...]  # comments and blank lines
    code: str
    keys: frozenset[Key]  # one that is only a section, or empty, may stand for any setting in it
    reads: frozenset[str]
    writes: frozenset[str]
    is_literal: bool  # it needs no file and no other statement


def read_statements(file: Path) -> list[Statement]:
    """But for `c = get_config()`. The docstring is one of them."""
    source = importlib.util.decode_source(file.read_bytes()) if file.is_file() else ""
    lines, groups = source.split("\n"), list[list[ast.stmt]]()
    for node in ast.parse(source).body:
        if groups and groups[-1][-1].end_lineno == node.lineno:  # after a semicolon
            groups[-1].append(node)
        else:
            groups.append([node])
    found, start = [], 0
    for group in groups:
        own, start = lines[start : group[-1].end_lineno], group[-1].end_lineno or 0
        above = tuple(takewhile(lambda line: line.strip()[:1] in ("", "#"), own))
        tree = ast.Module(group, [])
        if ast.unparse(tree) != "c = get_config()":
            nodes = list(ast.walk(tree))
            names = {node.id for node in nodes if isinstance(node, ast.Name)} - {"c"}
            writes = frozenset(_writes(nodes)) - {"c"}
            code, keys = "\n".join(own[len(above) :]), frozenset(_keys(tree))
            found.append(Statement(above, code, keys, frozenset(names), writes, not names | writes))
    return found


def with_support(statement: Statement, every: list[Statement]) -> set[Statement]:
    """It, and the earlier statements that give its names their values."""
    found, names = {statement}, set(statement.reads)
    for earlier in every[: every.index(statement)][::-1]:
        if earlier.writes & names:
            found.add(earlier)
            names |= earlier.reads
    return found


def local_modules(folder: Path, code: str) -> dict[Path, bytes]:
    """The files beside the settings that the code imports or names as a class, directly or not."""
    found, waiting = dict[Path, bytes](), [code]
    while waiting:
        text = waiting.pop()
        for name in imported_by([text]).union(re.findall(r"""["'](\w+)(?:\.\w+)+["']""", text)):
            for file in _files_of_module(folder, name):
                if (path := file.relative_to(folder)) not in found:
                    found[path] = file.read_bytes()
                    waiting.append(found[path].decode(errors="replace"))
    return found


def _files_of_module(folder: Path, name: str) -> Iterator[Path]:
    if (folder / name / "__init__.py").is_file():
        return (folder / name).rglob("*.py")
    return folder.glob(f"{name}.py")


def _keys(node: ast.AST) -> Iterator[Key]:
    chain, inner = list[str](), node
    while isinstance(inner, ast.Attribute):
        chain, inner = [inner.attr, *chain], inner.value
    if isinstance(inner, ast.Name) and inner.id == "c":
        sections = len([*takewhile(lambda name: name[0].isupper(), chain)])
        yield tuple(chain[: sections + 1])
    else:
        for child in ast.iter_child_nodes(node):
            yield from _keys(child)


def _writes(nodes: list[ast.AST]) -> Iterator[str]:
    """Also the names that it may change in place."""
    for node in nodes:
        if isinstance(node, SCOPES):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Expr) or isinstance(getattr(node, "ctx", None), ast.Store):
            while isinstance(node, ast.Expr | ast.Attribute | ast.Subscript | ast.Call):
                node = node.func if isinstance(node, ast.Call) else node.value
            if isinstance(node, ast.Name):
                yield node.id
