"""The comments with which nbgrader, Otter and many courses mark a solution inside a cell."""

import ast
import re
from collections.abc import Iterator, Sequence

from ..code import parsed


def _alone(words: str) -> re.Pattern[str]:
    """A line that has these words, and otherwise only decoration or a note in brackets."""
    return re.compile(rf"(?i)^\s*(?:#|<!--|=)[\W_]*(?:{words})[\W_]*(?:\(.*)?$")


WORK = r"(?:(?:of|your|the|de|del|la|tu|su) +)*(?:solution|code|answer|soluci[oó]n|c[oó]digo)"
HERE = r"(?: +(?:here|aqu[ií]))?"
BEGIN = _alone(
    rf"(?:begin|start|inicio|empieza|comienza) +{WORK}{HERE}(?: +no prompt)?"
    rf"|{WORK} +(?:starts?|begins?|empieza|comienza){HERE}|(?-i:SOLUTION)"
)
END = _alone(rf"(?:end|fin|termina) +{WORK}{HERE}|{WORK} +(?:ends?|termina){HERE}")
OPEN_INVITATION = _alone(rf"{WORK} +(?:here|aqu[ií])")  # some courses pair it with an END
GRADERS_WORD = re.compile(r"(?i)solution|soluci")  # students do not see a delimiter that has it
SOLUTION_LINE = re.compile(r"^\s*[^#\s].*#\s*SOLUTION(?P<no_prompt> NO PROMPT)?\s*$")
PROMPT = re.compile(r"(?ms)^[^\n]*# ?BEGIN PROMPT[ \t]*\n(.*?)^[^\n]*# ?END PROMPT[ \t]*$\n?")
HIDDEN = re.compile(
    r"(?ims)^[^\w\n]*BEGIN (HIDDEN TESTS?|MARK SCHEME)\b[^\n]*\n?(?P<body>.*?)"
    r"(?:^[^\w\n]*END \1\b[^\n]*\n?|\Z)"
)
# What stays of a line that is a solution: the name that it assigns, or its keyword.
KEPT_START = re.compile(
    r"\s*(?:(?:return|if|elif|while|for .+? in) |[\w.,*\s]+(?:\[[^=]*\])? *[-+*/]?=(?!=) *)?"
)
GAP = "..."


def has_delimiters(source: str) -> bool:
    lines = source.split("\n")
    return any(BEGIN.match(line) or END.match(line) or SOLUTION_LINE.match(line) for line in lines)


def text_has_delimiters(text: str) -> bool:
    """A hint may quote `START CODE HERE`, so in a text only a grader's delimiters count."""
    return any(BEGIN.match(line) and GRADERS_WORD.search(line) for line in text.split("\n"))


def starter_code(source: str) -> str | None:
    """The code around the cell's solutions. None if it marks none, or the rest would not parse."""
    if not has_delimiters(source):
        return None
    for gap, unprompted_gap in (GAP, ""), (GAP, GAP), (f"{GAP},", ""):
        lines = _without_solution_lines(source, gap, unprompted_gap)
        starter = "\n".join(_without_regions(lines, gap, unprompted_gap))
        starter = PROMPT.sub(r"\1", starter).strip("\n")
        if not parsed(starter).error:
            return starter
    return None


def starter_text(source: str) -> str | None:
    """The text around a text cell's solutions, if it marks some and has any other."""
    if not text_has_delimiters(source):
        return None
    return "\n".join(_without_regions(source.split("\n"), "", "")).strip() or None


def without_prompts(source: str) -> str:
    """Otter's prompts are strings, which a cell that ends in one would show."""
    return PROMPT.sub("", source)


def split_hidden(source: str) -> tuple[str, str]:
    """The cell without its hidden tests or its mark scheme, and those."""
    hidden = "".join(found["body"] for found in HIDDEN.finditer(source))
    return HIDDEN.sub("", source), hidden


def _without_regions(lines: Sequence[str], gap: str, unprompted_gap: str) -> Iterator[str]:
    done = 0
    for begin, end in _regions(lines):
        opening = lines[begin] if begin >= 0 else ""
        inside = lines[begin + 1 : end]
        code = [line for line in inside if line.strip() and not line.lstrip().startswith("#")]
        filler = unprompted_gap if "NO PROMPT" in opening.upper() else gap
        shows_delimiters = opening and not GRADERS_WORD.search(opening)
        yield from lines[done : max(begin, 0)]
        if shows_delimiters:
            yield opening
        if filler:
            yield _indentation(code[0] if code else opening) + filler
        if shows_delimiters:
            yield from lines[end : end + 1]
        done = end + 1
    yield from lines[done:]


def _regions(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The places of each pair of delimiters. One that is missing is taken to be at the edge."""
    begin = None
    invitation = -1
    for at, line in enumerate(lines):
        if begin is None and BEGIN.match(line):
            begin = at
        elif OPEN_INVITATION.match(line):
            invitation = at
        elif END.match(line):
            yield (invitation if begin is None else begin), at
            begin, invitation = None, at
    if begin is not None:
        yield begin, len(lines)


def _without_solution_lines(source: str, gap: str, unprompted_gap: str) -> list[str]:
    """With a gap for each line that ends in `# SOLUTION`, or for the statement that it is in."""
    lines = source.split("\n")
    nodes = (node for statement in parsed(source).statements for node in ast.walk(statement))
    simple = [node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body")]
    last_lines = {node.lineno - 1: (node.end_lineno or node.lineno) - 1 for node in simple}
    kept = []
    at = 0
    while at < len(lines):
        statement = lines[at : last_lines.get(at, at) + 1]
        marks = [found for line in statement if (found := SOLUTION_LINE.match(line))]
        if not marks:
            kept += statement
        elif not all(mark["no_prompt"] for mark in marks):
            kept.append(_emptied(statement[0], gap))
        elif unprompted_gap:
            kept.append(_indentation(statement[0]) + unprompted_gap)
        at += len(statement)
    return kept


def _emptied(line: str, gap: str) -> str:
    start = KEPT_START.match(line)
    assert start
    opens_block = re.search(r":\s*#\s*SOLUTION", line)
    return start[0] + gap + (":" if opens_block else "")


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
