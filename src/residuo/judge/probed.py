"""What is particular to the verdict on an answer that a probe has tried, and found wrong."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..compare.comparison import same
from ..compare.matching import Finding, is_identical
from ..compare.rounding import all_numbers
from ..course.solved.best_model import Features
from ..course.solved.inputs import Inputs
from ..course.solved.probing.observing import is_text_label
from ..course.solved.probing.openings import SHIFT
from ..messages.phrases import Message, say
from ..protocol.projections import Named
from ..protocol.records import Probe, Raised
from .questions import Judged, Question
from .results import Public

NEAR = 0.01


def borrowed_by(question: Question) -> tuple[str, ...]:
    """The student's earlier answers that its probe uses too."""
    inputs = question.exercise.draw
    return inputs.probe.borrowed if isinstance(inputs, Inputs) and inputs.probe else ()


def as_probed(question: Question, judged: Judged, finding: Finding) -> Judged:
    """It stays as it is if the answer was judged by plain calls."""
    inputs, verdict = question.exercise.draw, judged.verdict
    if isinstance(inputs, Features):
        return _of_model(question, judged, finding)
    if not isinstance(inputs, Inputs) or not inputs.probe:
        return judged
    if inputs.repeats_uses:
        assert verdict.example
        code = ("probe", f'"""\n{inputs.probe.code}\n"""')
        example = replace(verdict.example, inputs=(*verdict.example.inputs, code))
        doubt = judged.doubt or _doubt(inputs.probe, finding, judged.outcomes)
        return replace(judged, verdict=replace(verdict, example=example), doubt=doubt)
    if question.key.in_place and verdict.public:
        hint = say("probe.in-place")
        public = replace(verdict.public, message=verdict.public.message + hint)
        verdict = replace(verdict, message=verdict.message + hint, public=public)
        return replace(judged, verdict=verdict)
    return judged


def _of_model(question: Question, judged: Judged, finding: Finding) -> Judged:
    """The hidden rows are never shown, and no edit is sought: many models are right."""
    public = judged.verdict.public
    assert public
    if finding.refusals.keys().isdisjoint(question.key.public):
        codes = {getattr(refusal, "code", "") for refusal in finding.refusals.values()}
        public = Public(say("model.short" if codes == {"model.score"} else "model.fails"))
    verdict = replace(
        judged.verdict,
        message=_about_a_model(judged.verdict.message),
        example=None,
        public=Public(_about_a_model(public.message)),
    )
    doubt = say("model.doubt-prepared") if _refuses_columns(judged.error) else judged.doubt
    return replace(judged, verdict=verdict, explained=True, lead=None, doubt=doubt)


def _about_a_model(message: Message) -> Message:
    """Without the hints that are true only of a function with one right result."""
    return tuple(each for each in message if each.code not in ("some-inputs", "reads-globals"))


def _refuses_columns(error: Raised | None) -> bool:
    """Whether a library's model failed as one does that was fitted on other columns."""
    return error is not None and not error.line and error.kind in ("KeyError", "ValueError")


def _doubt(probe: Probe, finding: Finding, outcomes: Sequence[Any]) -> Message:
    """Why the answer may be right after all. The first case is the notebook's own use."""
    refused = [(outcomes[case], finding.expected[case]) for case in finding.refusals]
    if all(_differs_only_in_text(*pair) for pair in refused):
        return say("probe.doubt-text")
    results = [each for each in outcomes if not isinstance(each, Raised)]
    if len(results) > 1 and all(is_identical(each, results[0]) for each in results):
        return ()  # it ignores its inputs
    if SHIFT in probe.inputs and all(_is_near(*pair) for pair in refused):
        return say("probe.doubt-near")
    if 0 not in finding.refusals:  # a variation may have left the task's range
        return say("probe.doubt-varied")
    return ()


def _is_near(got: Any, expected: Any) -> bool:
    """As two numerical methods are, which stop at different points."""
    mine, wanted = all_numbers([got]), all_numbers([expected])
    is_comparable = bool(wanted.size) and mine.shape == wanted.shape
    return is_comparable and bool(np.allclose(mine, wanted, rtol=NEAR, atol=NEAR))


def _differs_only_in_text(got: Any, expected: Any) -> bool:
    """A task seldom says exactly how an object is to be written."""
    if not isinstance(expected, Named) or not isinstance(got, Named) or len(got) != len(expected):
        return False
    parts = zip(expected.fields, got, expected, strict=True)
    return all(is_text_label(label) or same(mine, wanted) for label, mine, wanted in parts)
