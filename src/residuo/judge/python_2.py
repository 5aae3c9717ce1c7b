"""Bringing the cells of a Python 2 notebook to Python 3, as far as homework needs it."""

import ast
import re

PRINT = re.compile(r"(\s*(?:(?:if|elif|else|for|while)\b[^#'\"]*:\s*)?)print\b(?!\s*=)(.*)")
LONGEST_PRINT = 10  # lines
RESPELLED = {
    r"\bxrange\(": "range(",
    r"\braw_input\(": "input(",
    r"\bunicode\(": "str(",
    r"\.iter(items|keys|values)\(\)": r".\1()",
    r"\.has_key\(": ".__contains__(",
    r"(?m)^(\s*except +[\w.]+), *(\w+):": r"\1 as \2:",
}


def in_python_3(code: str) -> str:
    """A line that cannot be translated stays as it is."""
    for old, new in RESPELLED.items():
        code = re.sub(old, new, code)
    lines = code.split("\n")
    for start in range(len(lines)):
        if statement := PRINT.fullmatch(lines[start]):
            following = lines[start + 1 : start + LONGEST_PRINT]
            if call := _print_call([statement[2].strip(), *following]):
                lines[start : start + len(call)] = [statement[1] + call[0], *call[1:]]
    return "\n".join(lines)


def _print_call(lines: list[str]) -> list[str] | None:
    """The lines of a call that prints what starts on the first of these, and may go on below."""
    for count in range(1, len(lines) + 1):
        printed = "\n".join(lines[:count])
        try:
            call = ast.unparse(ast.parse(f"print({printed}\n)", mode="eval"))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        return None if _is_call_already(printed) else [call, *[""] * (count - 1)]
    return None


def _is_call_already(printed: str) -> bool:
    """`print("a", b)` is, and `print ("%d") % b` is not."""
    try:
        call = ast.parse(f"print {printed}", mode="eval").body
    except SyntaxError:
        return False
    return isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
