"""The self-check as it runs in a student's own Jupyter, from selfcheck.pyz."""

from __future__ import annotations

import contextlib
import io
import pkgutil
import sys
import textwrap
import traceback
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from .choices import not_an_option
from .explaining import explain_call, explain_error, shown
from .matching import Key, assess
from .phrases import Wording
from .records import Raised
from .values import decode, encode

RIGHT, WRONG, UNKNOWN = "✔", "✘", "•"


def self_check(exercise: str) -> None:
    """Tries your answer on public examples. It never changes your grade."""
    packed = decode(pkgutil.get_data("selfcheck", "examples.json") or b"")
    words = Wording(packed["language"], packed["catalogue"])
    facts = decode(packed["exercises"][exercise])
    print(*_judge(facts, sys._getframe(1).f_globals, words))


def _judge(
    facts: Mapping[str, Any], namespace: Mapping[str, Any], words: Wording
) -> tuple[str, str]:
    values = [namespace.get(name, ...) for name in facts["names"]]
    if not values:
        return UNKNOWN, words.say("selfcheck-unjudged")
    if any(value is ... for value in values):
        return UNKNOWN, words.say("not-attempted")
    if facts["options"] and (problem := not_an_option(decode(encode(values[0])), facts["options"])):
        return UNKNOWN, words(problem.message)
    # Grading also accepts a function whose name was later given to its result.
    if not facts["arguments"] or not callable(values[0]):
        return UNKNOWN, words.say("selfcheck-defined")
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        outcomes = [_call(values[0], arguments) for arguments in facts["arguments"]]
    errors = [outcome for outcome in outcomes if isinstance(outcome, Raised)]
    if errors and errors[0].kind == "NotImplementedError" and errors[0].inside == facts["names"][0]:
        return UNKNOWN, words.say("not-attempted")
    if errors and errors[0].kind in ("NameError", "NotImplementedError"):
        return UNKNOWN, words(explain_error(errors[0]))  # what it lacks may be defined further down
    if not facts["rights"]:
        return (
            (WRONG, words(explain_error(errors[0])))
            if errors
            else (UNKNOWN, words.say("selfcheck-runs"))
        )
    return _compare(facts, outcomes, bool(printed.getvalue()), words)


def _compare(
    facts: Mapping[str, Any], outcomes: list[Any], printed: bool, words: Wording
) -> tuple[str, str]:
    scope: dict[str, Any] = {}
    exec(facts["check"], scope)
    key = Key(
        facts["cases"], facts["rights"], facts["mistakes"], scope.get("check"), facts["by_part"]
    )
    finding = assess(key, outcomes)
    if not finding.refusals:
        return RIGHT, words.say("selfcheck-passed")
    case = min(finding.refusals, key=lambda i: len(facts["arguments"][i]))
    lines = [
        facts["hints"].get(finding.mistake)
        or words(explain_call(finding, case, outcomes, printed, ())),
        words.say("selfcheck-example"),
        *(_labelled(f"  {name} =", value) for name, value in key.cases[case].items()),
        _labelled(words.say("selfcheck-got"), outcomes[case]),
        _labelled(words.say("selfcheck-expected"), finding.expected[case]),
    ]
    return WRONG, "\n".join(lines)


def _labelled(label: str, value: Any) -> str:
    """A table starts on a line of its own, or its header would not stand over its columns."""
    text = shown(value)
    return f"{label}\n{textwrap.indent(text, '    ')}" if "\n" in text else f"{label} {text}"


def _call(function: Callable[..., Any], arguments: str) -> Any:
    try:
        return decode(encode(function(*decode(arguments)), lambda: decode(arguments)[0]))
    except Exception as error:
        inside = traceback.extract_tb(error.__traceback__)[-1].name
        return Raised(type(error).__name__, str(error)[:500], inside=inside)
