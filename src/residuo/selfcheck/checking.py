"""The self-check as it runs in a student's own Jupyter, from selfcheck.pyz."""

from __future__ import annotations

import contextlib
import io
import os
import pkgutil
import sys
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from ..compare.choices import not_an_option
from ..compare.comparison import compare
from ..compare.explaining import explain_call, explain_error, misspelt
from ..compare.labels import quoted
from ..compare.matching import AnswerKey, assess
from ..compare.options import CompareOptions
from ..compare.problems import Problem
from ..compare.showing import pasteable, shown
from ..inspection.classes import is_stub
from ..inspection.errors import described
from ..inspection.functions import data_read, globals_of, is_unchanged, returns_a_value
from ..inspection.predicting import can_predict
from ..inspection.probes import result_in_case
from ..inspection.ruled_out import watching
from ..messages.phrases import Wording
from ..protocol.encoding import TooBig, decode, encode
from ..protocol.records import Raised, Version
from .versions import version_warning

RIGHT, WRONG, UNKNOWN = "✔", "✘", "•"
# The problems that give no answer away.
FORMS = ("kind-", "keys", "columns", "not-one-number", "not-fitted")
Facts = Mapping[str, Any]  # what the release says of one exercise


class Report(NamedTuple):
    """What the self-check says of one exercise."""

    sign: str
    text: str
    is_done: bool = False  # it found nothing left for the student to do


@cache
def packed() -> Any:
    """What the release says of the assignment.

    It is read as the package is imported, since the student may change folder afterwards.
    """
    return decode(pkgutil.get_data("selfcheck", "examples.json") or b"")


def packed_wording() -> Wording:
    return Wording(packed()["language"], packed()["catalogue"])


def self_check(exercise: str) -> None:
    """Tries your answer on public examples. It never changes your grade."""
    words, namespace = packed_wording(), sys._getframe(1).f_globals
    facts = decode(packed()["exercises"][exercise])
    report = _check_parts(facts["parts"], namespace, words)
    first, *rest = report.text.split("\n")
    print(report.sign, "\n".join([f"{first} ({facts['points']})", *rest]))
    if warning := version_warning(packed()["versions"], namespace, words):
        print(UNKNOWN, warning)
    if lacks_id := _lacks_id(namespace):
        print(WRONG, words.say("per-student.untyped", name=packed()["id_name"]))
    # nbgrader's Validate button looks only for errors.
    if os.environ.get("NBGRADER_VALIDATING") and (lacks_id or not report.is_done):
        raise AssertionError(first)


def _lacks_id(namespace: Mapping[str, Any]) -> bool:
    """Whether the notebook has a place for the student's id, and it is still empty."""
    name = packed()["id_name"]
    return name in namespace and not str(namespace[name]).strip()


def _check_parts(parts: Sequence[Facts], namespace: dict[str, Any], words: Wording) -> Report:
    """Parts of which different things are said come each under its name."""
    named = [facts for facts in parts if facts["names"]] or parts
    reports = [_check(facts, namespace, words) for facts in named]
    if len(set(reports)) == 1:
        return reports[0]
    lines = [
        f"{words.say('part.named', names=quoted(facts['names']))} {report.text}"
        for facts, report in zip(named, reports)  # noqa: B905
    ]
    sign = WRONG if any(report.sign == WRONG for report in reports) else UNKNOWN
    return Report(sign, "\n".join(lines), is_done=all(report.is_done for report in reports))


def _check(facts: Facts, namespace: dict[str, Any], words: Wording) -> Report:
    names = facts["names"]
    if not names:
        return Report(UNKNOWN, words.say("selfcheck-unjudged"), is_done=True)
    if blank := [name for name in names if _is_blank(namespace.get(name), facts["stub"])]:
        own_names = set(namespace) - set(packed()["words"])
        for name in blank:
            if misspelling := misspelt(name, own_names):
                return Report(WRONG, words(misspelling))
        return Report(UNKNOWN, words.say("not-attempted"))
    if not facts["arguments"]:
        return _check_variable(facts, namespace[names[0]], words)
    if not callable(namespace[names[0]]) and not can_predict(namespace[names[0]]):
        return Report(WRONG, words.say("selfcheck-not-a-function", name=names[0]))
    return _check_function(facts, namespace, words)


def _is_blank(value: Any, stub: str) -> bool:
    return value is None or value is ... or is_stub(value) or is_unchanged(value, stub)


def _check_variable(facts: Facts, value: Any, words: Wording) -> Report:
    """Only its form can be checked, since its right value is the graded answer."""
    try:
        if facts["options"] and (odd := not_an_option(decode(encode(value)), facts["options"])):
            return Report(UNKNOWN, words(odd.message))
        is_iterator = hasattr(value, "__next__")  # reading one would use it up
        if facts["form"] is not None and not is_iterator:
            compare(decode(encode(value)), facts["form"])
    except TooBig:
        return Report(UNKNOWN, words.say("too-big"))
    except Problem as problem:
        if problem.code.startswith(FORMS):
            return Report(WRONG, words(problem.message))
    return Report(UNKNOWN, words.say("selfcheck-defined"), is_done=True)


def _check_function(facts: Facts, namespace: dict[str, Any], words: Wording) -> Report:
    name = facts["names"][0]
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with watching(facts["ruled_out"], namespace, namespace[name]) as used:
            outcomes = [_call(name, namespace, arguments) for arguments in facts["arguments"]]
    error = next((outcome for outcome in outcomes if isinstance(outcome, Raised)), None)
    if error and error.kind == "NotImplementedError" and error.inside == name:
        return Report(WRONG, words.say("left-over"))
    if error and error.kind in ("NameError", "NotImplementedError"):
        # What it lacks may be defined further down.
        return Report(UNKNOWN, words(explain_error(error)))
    if used:
        hint = facts["ruled_out"][min(used)]
        said = words.say("ruled-out", names=quoted(sorted(used)))
        return Report(WRONG, f"{said} {hint}".strip())
    if facts["rights"]:
        function = _inspected(namespace[name], namespace)
        return _compare(facts, outcomes, bool(printed.getvalue()), function, words)
    if error:
        return Report(WRONG, words(explain_error(error)))
    return Report(UNKNOWN, words.say("selfcheck-runs"), is_done=True)


def _inspected(function: Any, namespace: Mapping[str, Any]) -> Version:
    """What the sandbox would report of the function, from which hints are drawn."""
    names = sorted(globals_of(function.__code__)) if hasattr(function, "__code__") else []
    reads = data_read(function, {name: namespace.get(name) for name in names})
    return Version(cell=0, step=0, reads=reads, returns=returns_a_value(function))


def _public_key(facts: Facts) -> AnswerKey:
    scope: dict[str, Any] = {}
    exec(facts["check"], scope)
    return AnswerKey(
        cases=facts["cases"],
        rights=facts["rights"],
        mistakes=facts["mistakes"],
        check=scope.get("check"),
        by_part=facts["by_part"],
        compare_options=CompareOptions(*facts["compare_options"]),
    )


def _compare(
    facts: Facts, outcomes: list[Any], printed: bool, function: Version, words: Wording
) -> Report:
    """A wrong function is shown the smallest example on which it fails."""
    key = _public_key(facts)
    finding = assess(key, outcomes)
    if not finding.refusals:
        return Report(RIGHT, words.say("selfcheck-passed"), is_done=True)
    case = min(finding.refusals, key=lambda number: len(facts["arguments"][number]))
    mistake = finding.mistake or getattr(finding.refusals[case], "mistake", None)
    hint = facts["hints"].get(mistake)
    said = words(explain_call(key, finding, case, outcomes, printed, function))
    if finding.unsure:
        said = f"{said} {words.say('perhaps')} {hint}"
    elif hint:
        said = hint
    lines = [
        said,
        words.say("selfcheck-example"),
        *(f"{name} = {pasteable(value)}" for name, value in key.cases[case].items()),
        _labelled(words.say("selfcheck-got"), outcomes[case]),
        _labelled(words.say("selfcheck-expected"), finding.expected[case]),
    ]
    return Report(WRONG, "\n".join(lines))


def _labelled(label: str, value: Any) -> str:
    """A table starts on a line of its own, or its header would not stand over its columns."""
    text = shown(value)
    return f"{label}\n{textwrap.indent(text, '    ')}" if "\n" in text else f"{label} {text}"


def _call(name: str, namespace: Mapping[str, Any], arguments: str) -> Any:
    """The function's result as grading would read it, or the error that it raised."""
    try:
        value = result_in_case(namespace[name], decode(arguments), namespace)
        return decode(encode(value, lambda: decode(arguments)[0]))
    except (Exception, SystemExit) as error:
        return described(error, lambda frame: frame.f_globals is namespace)
