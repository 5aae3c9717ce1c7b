"""The message for a finding or an error, with a hint where beginners often meet it."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .matching import Finding
from .phrases import Message, say
from .projections import Model, Opaque
from .records import Raised

# Each pattern is tried on "Kind: text".
HINTS = {
    "hint-blank": r"'ellipsis'|\bEllipsis\b",
    "hint-keyboard": r"^NoKeyboard",
    "hint-exit": r"^SystemExit",
    "hint-name": r"^NameError",
    "hint-not-numeric": r"cast to numpy dtype of object|could not convert string to float"
    r"|ufunc 'isfinite' not supported|unrecognized data structures",
    "hint-one-dimension": r"Expected (a )?2(D array|-dimensional container)",
    "hint-position": r"^KeyError: -?\d+$",
    "hint-nan": r"contains (NaN|inf or nans)|infs or NaNs|SVD did not converge",
    "hint-shapes": r"broadcast|not aligned|mismatch in its core dimension|must be 1-dimensional",
    "hint-arguments": r"^TypeError: \w+\(\) (takes|missing) .*positional argument",
    "hint-library": r"^ModuleNotFoundError",
    "hint-outside": r"^(FileNotFoundError|PermissionError|URLError|ConnectionError)",
}
LIMITS = {f"limit-{kind}" for kind in ("time", "budget", "memory", "disk", "threads", "crash")}
AS_COLUMN = re.compile(r"reshape\(\(?-1, ?1\)|\[:, ?(None|np\.newaxis)\]")


def explain_error(raised: Raised) -> Message:
    if raised.kind in LIMITS:
        return say(raised.kind)
    if raised.kind == "TooBig":
        return say("too-big")
    if raised.kind == "NotImplementedError" and raised.inside.isidentifier():
        return say("needs-earlier", name=raised.inside)
    error = f"{raised.kind}: {raised.text}".strip(": ")
    hints = ["hint-order"] if raised.too_early else []
    hints += [hint for hint, pattern in HINTS.items() if re.search(pattern, error)]
    return joined(
        say("raised", error=_code(error.splitlines()[0][:200] if error else "")),
        raised.line and say("at-line", line=_code(raised.line)),
        *map(say, hints[:1]),
    )


def explain_refusal(finding: Finding, case: int, got: Any) -> Message:
    """Why one case was refused."""
    refusal = finding.refusals[case]
    if isinstance(refusal, Raised):
        return explain_error(refusal)
    if isinstance(got, Opaque) and got.kind == "TooBig":
        return say("too-big")
    parts = finding.right_parts and say("parts-right", parts=quoted(finding.right_parts))
    return joined(refusal.message, parts)


def explain_call(
    finding: Finding, case: int, outcomes: Sequence[Any], printed: bool, reads: Sequence[str]
) -> Message:
    """Why a function was refused, where no listed mistake explains it."""
    if all(outcome is None for outcome in outcomes):
        return say("prints-only" if printed else "returns-nothing")
    partly = len(finding.refusals) < len(outcomes) == len(finding.expected)
    return joined(
        explain_refusal(finding, case, outcomes[case]),
        partly and say("some-inputs"),
        partly and reads and say("reads-globals", names=quoted(reads)),
    )


def misspelt(name: str, defined: Iterable[str]) -> Message:
    """Empty unless one of the student's own names looks meant for `name`."""
    own = {other.lower(): other for other in defined if other != name and other[:1] != "_"}
    close = difflib.get_close_matches(name.lower(), own, 1, 0.8 if len(name) > 4 else 0.65)
    return say("misspelt", name=name, found=own[close[0]]) if close else ()


def joined(*messages: Any) -> Message:
    """Anything false among them is left out."""
    return tuple(phrase for message in messages if message for phrase in message)


def quoted(names: Sequence[str]) -> str:
    return ", ".join(f"`{_code(name[:60])}`" for name in names[:6])


def _code(text: str) -> str:
    return text.replace("`", "'")


def shown(value: Any, depth: int = 0) -> str:
    """A value as a student would want to see it: short, and to six significant digits."""
    if isinstance(value, Raised):
        return "—" if value.kind.startswith("limit-") else value.kind
    if isinstance(value, Opaque):
        return f"<{value.kind[:60]}>"
    if isinstance(value, Model):
        return f"{value.kind[:60]}({shown(value.coefficients)})"
    if isinstance(value, (pd.DataFrame, pd.Series)) and not depth:
        return pd.DataFrame(value).to_string(
            max_rows=8, max_cols=14, max_colwidth=24, float_format="{:.6g}".format
        )[:2000]
    if isinstance(value, (np.ndarray, pd.DataFrame, pd.Series)):
        array = np.asarray(value)
        value = array[(slice(13),) * min(array.ndim, 2)].tolist() if array.ndim < 3 else "…"
    if isinstance(value, (float, np.floating)):
        return f"{value:.6g}"
    if isinstance(value, (list, tuple, set, dict)):
        if depth > 2:
            return "…"
        members = sorted(value, key=str) if isinstance(value, set) else list(value)
        texts = [shown(member, depth + 1) for member in members[:12]]
        if isinstance(value, dict):
            texts = [f"{text}: {shown(value[key], depth + 1)}" for text, key in zip(texts, members)]  # noqa: B905
        brackets = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        return (brackets[0] + ", ".join(texts + ["…"] * (len(members) > 12)) + brackets[1])[:2000]
    return repr(value)[:200]
