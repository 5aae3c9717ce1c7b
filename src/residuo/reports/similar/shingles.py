"""An answer as its overlapping runs of tokens, which outlast renaming, comments and layout."""

import builtins
import keyword
import re
from collections.abc import Iterator

from ...text.names import plain

CODE_RUN, PROSE_RUN = 7, 4  # tokens, and words
LONGEST = 20_000  # characters of one answer that are compared
KEPT = {*keyword.kwlist, *dir(builtins)} - {"id", "input", "type", "iter", "next", "vars", "format"}
TOKEN = re.compile(
    r"""(?P<skipped>\#.*|^[ \t]*(?:import|from|%|!|print\(|self_check\().*
        |^[ \t]*(?:"[^"\n]*"|'[^'\n]*')[ \t]*$
        |^[ \t]*def\ [^\#]{0,600}?\)\s*(?:->[^:\n]*)?:|,(?=\s*[])}])
        |[a-z]{0,2}(?P<quotes>\"{3}|'{3})[\s\S]*?(?:(?P=quotes)|\Z))
    |(?P<string>[a-z]{0,2}(?P<quote>["'])(?:\\.|[^\\\n])*?(?:(?P=quote)|$))
    |(?P<name>[^\W\d]\w*)
    |\.[^\W\d]\w*|\d+\.?\d*|[^\s\\]""",
    re.MULTILINE | re.VERBOSE,
)


def shingles(text: str, written: bool) -> dict[int, range]:
    """Each run, with the lines on which it stands."""
    found = list((_words if written else _tokens)(text[:LONGEST]))
    tokens, size = [token for token, _ in found], PROSE_RUN if written else CODE_RUN
    runs = zip(*(tokens[start:] for start in range(size)), strict=False)
    return {
        hash(run): range(found[at][1], found[at + size - 1][1] + 1) for at, run in enumerate(runs)
    }


def _words(text: str) -> Iterator[tuple[str, int]]:
    for number, line in enumerate(text.split("\n")):
        yield from ((word, number) for word in plain.__wrapped__(line).split())


def _tokens(code: str) -> Iterator[tuple[str, int]]:
    line = at = 0
    for match in TOKEN.finditer(code):
        if (kind := match.lastgroup) != "skipped":
            line, at = line + code.count("\n", at, match.start()), match.start()
            yield (kind if kind and match[0] not in KEPT else match[0]), line
