"""The self-check as it runs in a student's own Jupyter, from selfcheck.pyz."""

from __future__ import annotations

import contextlib
import io
import os
import pkgutil
import sys
import textwrap
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

from ..compare.choices import not_an_option
from ..compare.comparison import compare
from ..compare.explaining import explain_call, explain_error, misspelt
from ..compare.labels import quoted
from ..compare.matching import AnswerKey, assess
from ..compare.options import CompareOptions
from ..compare.problems import Problem
from ..compare.showing import pasteable, shown
from ..inspection.errors import described
from ..inspection.functions import codes_in, data_read, globals_of, is_empty, returns_a_value
from ..inspection.ruled_out import watching
from ..messages.phrases import Wording
from ..protocol.encoding import TooBig, decode, encode
from ..protocol.records import Raised, Version

RIGHT, WRONG, UNKNOWN = "✔", "✘", "•"
FORMS = (
    "kind-",
    "keys",
    "columns",
    "not-one-number",
    "not-fitted",
)  # the problems that give no answer away


@cache
def packed() -> Any:
    """Read as the package is imported, since the student may change folder afterwards."""
    return decode(pkgutil.get_data("selfcheck", "examples.json") or b"")


def self_check(exercise: str) -> None:
    """Tries your answer on public examples. It never changes your grade."""
    words = Wording(packed()["language"], packed()["catalogue"])
    facts = decode(packed()["exercises"][exercise])
    sign, text = _judge(facts, sys._getframe(1).f_globals, words)
    first, *rest = text.split("\n")
    print(sign, "\n".join([f"{first} ({facts['points']})", *rest]))
    # nbgrader's Validate button looks only for errors.
    if os.environ.get("NBGRADER_VALIDATING") and (sign == WRONG or _is_pending(text, words)):
        raise AssertionError(first)


def _is_pending(text: str, words: Wording) -> bool:
    settled = "passed", "runs", "defined", "unjudged"
    return text not in [words.say(f"selfcheck-{code}") for code in settled]


def _judge(facts: Mapping[str, Any], namespace: dict[str, Any], words: Wording) -> tuple[str, str]:
    names = facts["names"]
    if not names:
        return UNKNOWN, words.say("selfcheck-unjudged")
    if blank := [name for name in names if _is_blank(namespace.get(name), facts)]:
        own = set(namespace) - set(packed()["words"])
        slip = next(filter(None, (misspelt(name, own) for name in blank)), ())
        return (WRONG, words(slip)) if slip else (UNKNOWN, words.say("not-attempted"))
    if not facts["arguments"]:
        return _variable(facts, namespace[names[0]], words)
    if not callable(namespace[names[0]]):
        return WRONG, words.say("selfcheck-not-a-function", name=names[0])
    return _function(facts, namespace, words)


def _is_blank(value: Any, facts: Mapping[str, Any]) -> bool:
    if value is None or value is ... or is_empty(value):
        return True
    code = getattr(value, "__code__", None)
    with contextlib.suppress(SyntaxError):
        return code is not None and any(
            (stub.co_code, stub.co_names, stub.co_consts)
            == (code.co_code, code.co_names, code.co_consts)
            for stub in codes_in(compile(facts["stub"], "", "exec"))
        )
    return False


def _variable(facts: Mapping[str, Any], value: Any, words: Wording) -> tuple[str, str]:
    try:
        if facts["options"] and (odd := not_an_option(decode(encode(value)), facts["options"])):
            return UNKNOWN, words(odd.message)
        if facts["form"] is not None and not hasattr(value, "__next__"):
            compare(decode(encode(value)), facts["form"])
    except TooBig:
        return UNKNOWN, words.say("too-big")
    except Problem as problem:
        if problem.code.startswith(FORMS):
            return WRONG, words(problem.message)
    return UNKNOWN, words.say("selfcheck-defined")


def _function(
    facts: Mapping[str, Any], namespace: dict[str, Any], words: Wording
) -> tuple[str, str]:
    name = facts["names"][0]
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with watching(facts["ruled_out"], namespace, namespace[name]) as used:
            outcomes = [_call(name, namespace, arguments) for arguments in facts["arguments"]]
    errors = [outcome for outcome in outcomes if isinstance(outcome, Raised)]
    if errors and errors[0].kind == "NotImplementedError" and errors[0].inside == name:
        return WRONG, words.say("left-over")
    if errors and errors[0].kind in ("NameError", "NotImplementedError"):
        return UNKNOWN, words(explain_error(errors[0]))  # what it lacks may be defined further down
    if used:
        hint = facts["ruled_out"][min(used)]
        return WRONG, f"{words.say('ruled-out', names=quoted(sorted(used)))} {hint}".strip()
    if facts["rights"]:
        return _compare(facts, outcomes, bool(printed.getvalue()), _seen(name, namespace), words)
    if errors:
        return WRONG, words(explain_error(errors[0]))
    return UNKNOWN, words.say("selfcheck-runs")


def _seen(name: str, namespace: Mapping[str, Any]) -> Version:
    function = namespace[name]
    names = sorted(globals_of(function.__code__)) if hasattr(function, "__code__") else []
    reads = data_read(function, {name: namespace.get(name) for name in names})
    return Version(0, 0, reads=reads, returns=returns_a_value(function))


def _compare(
    facts: Mapping[str, Any], outcomes: list[Any], printed: bool, seen: Version, words: Wording
) -> tuple[str, str]:
    scope: dict[str, Any] = {}
    exec(facts["check"], scope)
    results = facts["cases"], facts["rights"], facts["mistakes"]
    key = AnswerKey(
        *results, scope.get("check"), facts["by_part"], CompareOptions(*facts["manner"])
    )
    finding = assess(key, outcomes)
    if not finding.refusals:
        return RIGHT, words.say("selfcheck-passed")
    case = min(finding.refusals, key=lambda i: len(facts["arguments"][i]))
    hint = facts["hints"].get(finding.mistake or getattr(finding.refusals[case], "mistake", None))
    said = words(explain_call(key, finding, case, outcomes, printed, seen))
    lines = [
        f"{said} {words.say('perhaps')} {hint}" if finding.unsure else hint or said,
        words.say("selfcheck-example"),
        *(f"{name} = {pasteable(value)}" for name, value in key.cases[case].items()),
        _labelled(words.say("selfcheck-got"), outcomes[case]),
        _labelled(words.say("selfcheck-expected"), finding.expected[case]),
    ]
    return WRONG, "\n".join(lines)


def _labelled(label: str, value: Any) -> str:
    """A table starts on a line of its own, or its header would not stand over its columns."""
    text = shown(value)
    return f"{label}\n{textwrap.indent(text, '    ')}" if "\n" in text else f"{label} {text}"


def _call(name: str, namespace: Mapping[str, Any], arguments: str) -> Any:
    try:
        return decode(encode(namespace[name](*decode(arguments)), lambda: decode(arguments)[0]))
    except (Exception, SystemExit) as error:
        return described(error, lambda frame: frame.f_globals is namespace)
