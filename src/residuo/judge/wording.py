"""Putting a finding or an error into words, with a hint where beginners often meet it."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..wire.projections import Model, Opaque
from ..wire.protocol import Raised
from .matching import Finding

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
AS_COLUMN = re.compile(r"reshape\(\(?-1, ?1\)|\[:, ?(None|np\.newaxis)\]")


@dataclass(frozen=True)
class Wording:
    language: str
    catalogue: Mapping[str, str]

    def __call__(self, code: str, **details: object) -> str:
        return self.catalogue[code].format(**details)

    def error(self, raised: Raised) -> str:
        if raised.kind.startswith("limit-") and raised.kind in self.catalogue:
            return self(raised.kind)
        if raised.kind == "TooBig":
            return self("too-big")
        if raised.kind == "NotImplementedError" and raised.inside.isidentifier():
            return self("needs-earlier", name=raised.inside)
        error = f"{raised.kind}: {raised.text}".strip(": ")
        hints = ["hint-order"] if raised.too_early else []
        hints += [hint for hint, pattern in HINTS.items() if re.search(pattern, error)]
        return joined(
            self("raised", error=_code(error.splitlines()[0][:200] if error else "")),
            raised.line and self("at-line", line=_code(raised.line)),
            *(self(hint) for hint in hints[:1]),
        )

    def refusal(self, finding: Finding, case: int, got: Any) -> str:
        """Why one case was refused."""
        refusal = finding.refusals[case]
        if isinstance(refusal, Raised):
            return self.error(refusal)
        if isinstance(got, Opaque) and got.kind == "TooBig":
            return self("too-big")
        parts = finding.right_parts and self("parts-right", parts=quoted(finding.right_parts))
        return joined(refusal.worded(self.language, self.catalogue), parts)

    def call(
        self,
        finding: Finding,
        case: int,
        outcomes: Sequence[Any],
        printed: bool,
        reads: Sequence[str],
    ) -> str:
        """Why a function was refused, where no listed mistake explains it."""
        if all(outcome is None for outcome in outcomes):
            return self("prints-only" if printed else "returns-nothing")
        partly = len(finding.refusals) < len(outcomes) == len(finding.expected)
        return joined(
            self.refusal(finding, case, outcomes[case]),
            partly and self("some-inputs"),
            partly and reads and self("reads-globals", names=quoted(reads)),
        )

    def misspelt(self, name: str, defined: Iterable[str]) -> str:
        """Empty unless one of the student's own names looks meant for `name`."""
        own = {other.lower(): other for other in defined if other != name and other[:1] != "_"}
        close = difflib.get_close_matches(name.lower(), own, 1, 0.8 if len(name) > 4 else 0.65)
        return self("misspelt", name=name, found=own[close[0]]) if close else ""


def joined(*sentences: object) -> str:
    return " ".join(str(sentence) for sentence in sentences if sentence)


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
