"""Whether a cell gave here what its saved outputs say: the same numbers, and the same words.

Whatever changes from one run, machine or library version to the next is left out first.
"""

import math
import re
from collections.abc import Sequence

from ...protocol.records import CellRun
from ..results import OutputKind, ProjectOutput

MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
NOISE = re.compile(
    "|".join(
        [
            r"^\[?<[A-Za-z_].*",  # an object that only says what it is, such as a figure
            r"<[A-Za-z_][^<>\n]{0,200}>",
            r"^ *\[?(?:array\(\[*)?Text\(.*",  # what labelling a plot returns
            r"\b0x[0-9a-fA-F]+",
            rf"Date: +\w{{3}}, \d\d {MONTH} \d{{4}}",
            r"Date: +\d{4}-\d\d-\d\d \d\d:\d\d",
            r"Time: +\d\d:\d\d:\d\d",
            r"^(?:CPU times|Wall time|memory usage|dtypes):.*",
            r"^.{0,60} per loop \(.*",
            r"^(?:Notes|Warnings):$|^\[\d\] [A-Z].*",
            r"\[\d+ rows x \d+ columns\]",
            r"\bshape=\([\d, ]+\)",
        ]
    ),
    re.MULTILINE,
)
CLOCKS = {"time", "timeit", "timer", "perf_counter", "datetime", "date"}
TIMING = re.compile(  # in a cell that reads one of those
    r"(?i)(?:elapsed|took|time|tiempo|tard[óo]|dura)[^\d\n]{0,30}[\d.:]+(?:e-\d+)?"
    r"|[\d.]+ ?(?:m?s|secs?|seconds|seg|segundos)\b|(?:\d{4}-\d\d-\d\d )?\d+:\d\d:[\d.]+"
)
LIBRARY_WORD = re.compile(
    r"np|(?:u?int|float|bool|datetime|timedelta)\d*|object|str|string|dtype|ns|us|"
    r"count|proportion|name|length|df|\w*index|\w*result"
)
NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?(?!\w)")
WORD = re.compile(r"[^\W\d_][^\W_]*")
SET = re.compile(r"\{([^{}:]*)\}")
# After these, what we have of a cell's text is not what Jupyter would have shown.
INCOMPARABLE = {"skipped-install", "skipped-shell", "colab", "output-cut"}
ROUNDING_ERROR = 1e-9


def differs(saved: Sequence[ProjectOutput], run: CellRun) -> bool:
    """Of a cell that ran without an error. One that has nothing saved cannot differ."""
    kinds = {output.kind for output in saved}
    if OutputKind.ERROR in kinds or _lacks_a_figure(saved, run):
        return True
    if kinds <= {OutputKind.WARNING} or OutputKind.CUT in kinds or INCOMPARABLE & set(run.notes):
        return False
    theirs = _plain("\n".join(each.text for each in saved if each.kind is not OutputKind.WARNING))
    ours = _plain(f"{run.output}\n{run.value}")
    if run.needs & CLOCKS:
        theirs, ours = TIMING.sub("", theirs), TIMING.sub("", ours)
    is_within = _words(theirs) <= _words(ours) and _are_among(_numbers(theirs), _numbers(ours))
    if "stderr" in run.notes:  # our text has the warnings and progress bars too
        return not is_within
    has_more = _words(ours) - _words(theirs) or len(_numbers(ours)) > len(_numbers(theirs))
    return not is_within or bool(has_more)


def _lacks_a_figure(saved: Sequence[ProjectOutput], run: CellRun) -> bool:
    has_saved = any(o.kind is OutputKind.PICTURE and o.text.startswith("<Figure") for o in saved)
    has_drawn = run.images or run.panels or {"figures-cut", "figures-lost"} & set(run.notes)
    return has_saved and not has_drawn


def _plain(text: str) -> str:
    """Without noise, and with the members of each set in order."""
    return SET.sub(lambda found: " ".join(sorted(re.split(r",\s+", found[1]))), NOISE.sub("", text))


def _words(text: str) -> set[str]:
    words = WORD.findall(NUMBER.sub(" ", text).lower())
    return {word for word in words if not LIBRARY_WORD.fullmatch(word)}


def _numbers(text: str) -> list[str]:
    return NUMBER.findall(text)


def _are_among(wanted: Sequence[str], found: Sequence[str]) -> bool:
    """Whether each of the numbers is found, in their order."""
    rest = iter(found)
    return all(any(_is_same(number, other) for other in rest) for number in wanted)


def _is_same(first: str, second: str) -> bool:
    """Whole numbers exactly, and others up to what another computer's arithmetic may change."""
    share = 1e-6 if "." in first + second else 0
    return math.isclose(float(first), float(second), rel_tol=share, abs_tol=ROUNDING_ERROR)
