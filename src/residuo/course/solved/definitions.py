"""Which of the functions and classes that a cell defines are its answer, and which only help."""

import ast
import re
from collections.abc import Sequence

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


def asked_model(notebook: SolutionNotebook, step: SolutionStep) -> tuple[str, ...]:
    """The model or function that a cell with hidden test data is scored by, if it leaves one.

    It is the last that students are told of, or else the last of all.
    """
    cell = step.cell
    assert cell.tag
    bound = [name for statement in parsed(cell.source).statements for name in bound_by(statement)]
    left = [name for name in cell.tag.answer or bound if name in step.after]
    models = [name for name in left if name in step.functions or step.after[name].can_predict]
    known = [name for name in models if is_named_to_students(notebook, cell, name)]
    return tuple((known or models)[-1:])


def in_order_of_use(cell: SolutionCell, names: Sequence[str]) -> list[str]:
    """These definitions of a cell, each after those that it uses, so that a mistake costs once."""
    definitions = _definitions(cell.source)
    uses = {
        name: read_by(definitions[name]) & set(names) - {name} if name in definitions else set()
        for name in names
    }
    ordered: list[str] = []
    while waiting := [name for name in names if name not in ordered]:
        ready = [name for name in waiting if uses[name].issubset(ordered)]
        ordered.append((ready or waiting)[0])
    return ordered


def is_named_to_students(notebook: SolutionNotebook, cell: SolutionCell, name: str) -> bool:
    """Whether the starter code, the task or a later cell of the handout has the name."""
    starter = cell.starter or ""
    if re.search(rf"(?m)^(def|class) +{name}\b|^{name} *=", starter):
        return True
    if is_spelled_as_code(name, notebook.task(cell)):
        return True
    later = [each for each in notebook.code if each.number > cell.number and each.is_given]
    return any(name in parsed(each.source).needs for each in later)


def is_spelled_as_code(name: str, text: str) -> bool:
    """A name that is an ordinary word, such as `mean`, may stand in a task by chance."""
    is_ordinary_word = name.isalpha() and name[1:] == name[1:].lower()
    if not is_ordinary_word:
        return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text.replace("\\_", "_")))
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
