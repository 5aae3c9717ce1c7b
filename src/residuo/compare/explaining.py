"""The message for a finding or an error, with a hint where the run gives evidence for one."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..messages.phrases import Message, as_code, say
from ..protocol.projections import Opaque
from ..protocol.records import Raised, Version
from .labels import quoted
from .matching import AnswerKey, Finding
from .relations import relation

MODELS = "(statsmodels|sklearn|patsy)"
# Each pattern is tried on "library Kind: text", and the first that fits gives the hint.
HINTS = {
    "hint-blank": r"'ellipsis'|\bEllipsis\b",
    "hint-keyboard": r"^\w* NoKeyboard",
    "hint-exit": r"^\w* SystemExit",
    "hint-name": r"^ NameError",
    "hint-none": r"^\w* (Attribute|Type)Error: .*NoneType",
    "hint-not-numeric": rf"^{MODELS} .*(cast to numpy dtype of object|convert string to float"
    r"|ufunc 'isfinite' not supported|unrecognized data structures)",
    "hint-text": r"^(pandas|numpy|scipy) .*(convert string to float|reduction '\w+' with string"
    r"|dtype 'str' does not support operation|agg function failed)",
    "hint-one-dimension": r"^sklearn .*Expected (a )?2(D array|-dimensional container)",
    "hint-position": r"^pandas KeyError: -?\d+$",
    "hint-label": r"^pandas KeyError: ['\"]",
    "hint-truth": r"^\w* ValueError: The truth value of an? (Series|DataFrame|array with more)",
    "hint-uncalled": r"^\w* (Attribute|Type)Error: .*'(builtin_function_or_method|method)'",
    "hint-not-callable": r"^ TypeError: '[\w.]+' object is not callable",
    "hint-lengths": r"^\w* ValueError: .*(same (size|length|first dimension)|Length of values"
    r"|inconsistent numbers of samples)",
    "hint-unpacking": r"^ ValueError: (too many|not enough) values to unpack",
    "hint-nan": rf"^{MODELS} .*(contains (NaN|inf or nans)|infs or NaNs)",
    "hint-shapes": r"^\w* ValueError: .*(broadcast|not aligned|mismatch in its core dimension"
    r"|must be 1-dimensional)",
    "hint-library": r"^\w* ModuleNotFoundError",
    "hint-outside": r"^\w* (FileNotFoundError|PermissionError|URLError|ConnectionError)",
}
LIMITS = {f"limit-{kind}" for kind in ("time", "budget", "memory", "disk", "threads", "crash")}


def explain_error(raised: Raised) -> Message:
    """What stopped the code, at which line, and what usually causes that."""
    cause = raised.missing and say("left-undefined", name=as_code(raised.missing))
    if raised.kind in LIMITS:
        return joined(cause, say(raised.kind))
    if raised.kind == "TooBig":
        return say("too-big")
    if raised.kind == "NotImplementedError" and raised.inside.isidentifier():
        return say("needs-earlier", name=raised.inside)
    error = f"{raised.kind}: {raised.text}".strip(": ")
    return joined(
        cause,
        say("raised", error=as_code(error.splitlines()[0][:200] if error else "")),
        raised.line and say("at-line", line=as_code(raised.line)),
        _error_hint(raised, error),
    )


def _error_hint(raised: Raised, error: str) -> Message:
    if raised.too_early:
        return say("hint-order")
    # With no line of the student's, it is our own call that did not fit.
    if not raised.line and "positional argument" in error:
        return say("hint-arguments")
    for hint, pattern in HINTS.items():
        if re.search(pattern, f"{raised.library} {error}"):
            return say(hint)
    return ()


def explain_refusal(key: AnswerKey, finding: Finding, case: int, got: Any) -> Message:
    """Why one case was refused."""
    refusal = finding.refusals[case]
    if isinstance(refusal, Raised):
        return explain_error(refusal)
    if isinstance(got, Opaque) and got.kind == "TooBig":
        return say("too-big")
    parts = finding.right_parts and say("parts-right", parts=quoted(finding.right_parts))
    return joined(refusal.message, _relation(key, finding), parts)


def _relation(key: AnswerKey, finding: Finding) -> Message:
    """How the numbers relate to the expected ones, if the same part is wrong on most inputs."""
    refusals = finding.refusals.values()
    pairs = [pair for refusal in refusals if (pair := getattr(refusal, "numbers", None))]
    places = {getattr(refusal, "where", None) for refusal in refusals}
    is_one_part = len(pairs) == len(refusals) and len(places) == 1
    if not is_one_part or 2 * len(pairs) <= len(key.cases):
        return ()
    return relation(pairs, [key.cases[case] for case in finding.refusals])


def explain_call(
    key: AnswerKey,
    finding: Finding,
    case: int,
    outcomes: Sequence[Any],
    printed: bool,
    seen: Version,
) -> Message:
    """Why a function was refused, where no listed mistake explains it."""
    if all(outcome is None for outcome in outcomes):
        if seen.returns:
            return say("returns-none")
        return say("prints-only" if printed else "returns-nothing")
    partly = len(finding.refusals) < len(outcomes) == len(finding.expected)
    return joined(
        explain_refusal(key, finding, case, outcomes[case]),
        partly and say("some-inputs"),
        seen.reads and say("reads-globals", names=quoted(seen.reads)),
    )


def misspelt(name: str, defined: Iterable[str]) -> Message:
    """Empty unless one of the student's own names looks meant for `name`."""
    own = {other.lower(): other for other in defined if other != name and other[:1] != "_"}
    least_likeness = 0.8 if len(name) > 4 else 0.65
    close = difflib.get_close_matches(name.lower(), own, n=1, cutoff=least_likeness)
    return say("misspelt", name=name, found=own[close[0]]) if close else ()


def joined(*messages: Any) -> Message:
    """One message of several. Anything false among them is left out."""
    return tuple(phrase for message in messages if message for phrase in message)
