"""Which of the functions and classes that a cell defines are its answer, and which only help."""

import ast
import re

from ...sandbox.inside.names import bound_by, read_by
from ..code import parsed
from .notebook import SolutionCell, SolutionNotebook
from .steps import SolutionStep

ASKS_FOR_CODE = re.compile(
    r"(?i)\b(write|define|implement|complete|create|escrib|defin|cre[ae])\w*"
    r"( \S+){0,3} (function|class|generator|funci[oó]n|clase|generador)"
)


def asked_definitions(notebook: SolutionNotebook, step: SolutionStep) -> tuple[str, ...]:
    """The functions and classes that students are to write, in the cell's order.

    There are none if they all only help with what the cell goes on to show or assign.
    """
    cell = step.cell
    assert cell.tag
    written = _written_by_students(cell)
    if cell.tag.answer:
        defined = {*_definitions(cell.source), *step.functions}
        return tuple(name for name in cell.tag.answer if name in defined)
    if known := tuple(name for name in written if is_named_to_students(notebook, cell, name)):
        return known
    statements = parsed(cell.source).statements
    others = [each for each in statements if not _is_definition(each) and not _is_import(each)]
    using = [each for each in others if read_by(each).intersection(written)]
    if not using or (not cell.tag.any_name and _only_tries_them(notebook, cell, using)):
        return _outermost(written)
    return ()


def is_named_to_students(notebook: SolutionNotebook, cell: SolutionCell, name: str) -> bool:
    """Whether the starter code, the task or a later cell of the handout has the name."""
    starter = cell.starter or ""
    if re.search(rf"(?m)^(def|class) +{name}\b|^{name} *=", starter):
        return True
    comments = re.findall(r"#.*", starter)
    if is_spelled_as_code(name, "\n".join([notebook.task(cell), *comments])):
        return True
    later = [each for each in notebook.code if each.number > cell.number and each.is_given]
    return any(name in parsed(each.source).needs for each in later)


def is_spelled_as_code(name: str, text: str) -> bool:
    """A name that is an ordinary word, such as `mean`, may stand in a task by chance."""
    is_ordinary_word = name.isalpha() and name[1:] == name[1:].lower()
    if not is_ordinary_word:
        return bool(re.search(rf"\b{name}\b", text.replace("\\_", "_")))
    quoted = rf"""[`*"'“>]{name}[`*"'”<]"""
    called = rf"(?<![\w.]){name}\("
    introduced = rf"(?i:function|class|called|named|funci[oó]n|clase|llamada) {name}\b"
    return bool(re.search("|".join([quoted, called, introduced]), text))


def _written_by_students(cell: SolutionCell) -> dict[str, ast.stmt]:
    """The cell's definitions, but for those that its starter code gives whole."""
    given = {ast.dump(each) for each in _definitions(cell.starter or "").values()}
    definitions = _definitions(cell.source)
    return {name: each for name, each in definitions.items() if ast.dump(each) not in given}


def _definitions(code: str) -> dict[str, ast.stmt]:
    statements = filter(_is_definition, parsed(code).statements)
    return {name: statement for statement in statements for name in bound_by(statement)}


def _is_definition(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return isinstance(statement.value, ast.Lambda)
    return isinstance(statement, ast.FunctionDef | ast.ClassDef)


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _outermost(definitions: dict[str, ast.stmt]) -> tuple[str, ...]:
    """Those that no other of them uses."""
    used = {read for name, each in definitions.items() for read in read_by(each) - {name}}
    return tuple(name for name in definitions if name not in used)


def _only_tries_them(notebook: SolutionNotebook, cell: SolutionCell, using: list[ast.stmt]) -> bool:
    """Whether the statements that use the definitions are examples, and not the task's result."""
    if ASKS_FOR_CODE.search(notebook.task(cell)):
        return True
    return all(isinstance(statement, ast.Expr | ast.Assert) for statement in using)
