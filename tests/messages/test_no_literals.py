"""Nothing that staff read is written in the source, where it would have only one language."""

import ast
import re
from pathlib import Path

import pytest

import residuo

ERRORS = {"UsageError", "Faults", "LimitReached", "LtiFault", "Refusal", "Stale", "WrongTag"}
NOTICES = {"Remark", "Skipped", "term.tell", "typer.BadParameter"}
PRINTING = {"print", "show.say", "show.remarks", "show.progress", "show.out.print"}
WORDS = re.compile(r"\b[A-Za-z]{2,}[,:]? [a-z]{2,}\b|^\s*[A-Z][a-z]+\b")


def literals(node):
    """The texts of an argument, but for those that other calls take, such as a message's code."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not isinstance(node, ast.Call):
        for child in ast.iter_child_nodes(node):
            yield from literals(child)


def lines_with_words(source, file):
    watched = ERRORS | NOTICES
    if file.startswith("course/solved/"):  # where it is the reason that a teacher is given
        watched |= {"ValueError"}
    if file.startswith("cli/"):
        watched |= PRINTING
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and name_of(node.func) in watched:
            texts = [text for argument in node.args for text in literals(argument)]
            if any(map(WORDS.search, texts)):
                yield f"{file}:{node.lineno}"


def name_of(function):
    if isinstance(function, ast.Attribute):
        return f"{name_of(function.value)}.{function.attr}"
    return getattr(function, "id", "")


def test_no_error_or_notice_bypasses_the_catalogue():
    root = Path(residuo.__file__).parent
    found = []
    for file in root.rglob("*.py"):
        found += lines_with_words(file.read_bytes(), file.relative_to(root).as_posix())
    assert found == [], "Use translate(), with an entry in messages/staff_texts/."


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        ('raise UsageError(f"There is no file {path}.")', True),
        ('raise Faults([f"{place}: it stops" if stops else fault])', True),
        ('show.say(f"Wrote {path}")', True),
        ('raise UsageError(f"{place}: " + translate("course.no_file", file=path))', False),
    ],
)
def test_a_literal_sentence_is_noticed(source, is_found):
    assert any(lines_with_words(source, "cli/new.py")) == is_found
