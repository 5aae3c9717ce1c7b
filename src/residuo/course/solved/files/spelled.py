"""The paths that a notebook writes out. Which of them it opens, only a run can tell."""

import ast
import re
from collections.abc import Iterator
from urllib.parse import unquote

from ...code import parsed

LONGEST_PATH = 250
PICTURE = re.compile(r"""!\[[^\]]*\]\(<?([^)\s>]+)|<img[^>]+src=["']([^"']+)""")


def pictures_in(text: str) -> list[str]:
    return [unquote(in_markdown or in_html) for in_markdown, in_html in PICTURE.findall(text)]


def paths_in(code: str) -> Iterator[str]:
    """The strings that may be a path with a folder, or the start of one."""
    for statement in parsed(code).statements:
        nodes = list(ast.walk(statement))
        endings = [ending for node in nodes for ending in _endings(node)]
        for node in nodes:
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text and node not in endings and _may_be_path(text := ast.literal_eval(node)):
                yield text


def _endings(node: ast.AST) -> list[ast.expr]:
    """The pieces of a string that come after another, as `/a.csv` does in `folder + "/a.csv"`."""
    if isinstance(node, ast.JoinedStr):
        return node.values[1:]
    return [node.right] if isinstance(node, ast.BinOp) else []


def _may_be_path(text: str) -> bool:
    return len(text) < LONGEST_PATH and text.isprintable() and bool(re.search(r"[/\\]", text))
