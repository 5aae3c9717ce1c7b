"""An answer as its overlapping runs of tokens, which outlast renaming, comments and layout."""

import builtins
import keyword
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...text.names import plain

CODE_RUN, PROSE_RUN = 6, 4  # tokens, and words
MOST_CHARACTERS, MOST_TOKENS = 200_000, 5_000  # of one answer, that are compared
BUILTINS = frozenset(dir(builtins))
OUTPUT_CALLS = frozenset({"print", "self_check"})
TOKEN = re.compile(
    r"""(?P<skipped>\#.*|^[ \t]*(?:import\b|from\b|%|!).*|\bpass\b
        |^[ \t]*def\ [^\#]{0,600}?\)\s*(?:->[^:\n]{0,200})?:
        |[a-zA-Z]{0,2}(?P<quotes>\"{3}|'{3})[\s\S]*?(?:(?P=quotes)|\Z)
        |[a-zA-Z]{0,2}(?P<quote>["'])(?:\\.?|[^\\\n])*?(?:(?P=quote)|$))
    |(?P<word>[^\W\d]\w*)(?P<called>(?=[ \t]*\())?
    |(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |\.[^\W\d]\w*|[-+*/<>=!]=|[^\s\\,:;]""",
    re.MULTILINE | re.VERBOSE,
)


class Token(NamedTuple):
    text: str
    line: int
    is_name: bool = False  # the student chose it


def shingles(text: str, written: bool) -> dict[int, range]:
    """Each run, with the lines on which it stands."""
    read, size = (_words, PROSE_RUN) if written else (_code_tokens, CODE_RUN)
    tokens = list(islice(read(text[:MOST_CHARACTERS]), MOST_TOKENS))
    runs = (tokens[start : start + size] for start in range(len(tokens) - size + 1))
    return {_pattern(run): range(run[0].line, run[-1].line + 1) for run in runs}


def _pattern(run: Sequence[Token]) -> int:
    """Names are numbered as they appear, so `a = a + b` equals `x = x + y` and not `x = y + x`."""
    numbers: dict[str, int] = {}
    parts = [
        numbers.setdefault(text, len(numbers)) if is_name else text for text, _, is_name in run
    ]
    return hash(tuple(parts))


def _words(text: str) -> Iterator[Token]:
    for number, line in enumerate(text.split("\n")):
        yield from (Token(word, number) for word in plain.__wrapped__(line).split())


def _code_tokens(code: str) -> Iterator[Token]:
    """The tokens that no formatter adds or changes. The code need not parse."""
    for match, line in _outside_output_calls(code):
        text = match[0]
        if match["number"]:
            yield Token(str(float(text)), line)
        elif text == "elif":
            yield from (Token("else", line), Token("if", line))
        elif match["word"]:
            is_builtin = text in BUILTINS and match["called"] is not None
            yield Token(text, line, is_name=not (is_builtin or keyword.iskeyword(text)))
        elif text not in ("(", ")", "]"):
            yield Token(text, line)


def _outside_output_calls(code: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each match with its line, leaving out calls such as `print(...)`, which are easily added."""
    line = position = depth = 0
    in_call = False
    for match in TOKEN.finditer(code):
        line_breaks = code.count("\n", position, match.start())
        line, position = line + line_breaks, match.start()
        if line_breaks > 1:  # an empty line ends a call that was never closed
            in_call, depth = False, 0
        if in_call:
            depth += {"(": 1, ")": -1}.get(match[0], 0)
            in_call = depth > 0
        elif match[0] in OUTPUT_CALLS and match["called"] is not None:
            in_call = True
        elif not match["skipped"]:
            yield match, line
