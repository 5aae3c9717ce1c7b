"""The hidden inputs of a class, or of a function that takes or gives more than plain data."""

import ast
from collections.abc import Iterator

import numpy as np

from ....compare.comparison import same
from ....inspection.probes import observing_calls
from ....messages.staff import translate
from ....protocol.encoding import TooBig, encode
from ....protocol.projections import opaque_parts
from ....protocol.records import Probe
from ...code import parsed
from ..functions import SolvedFunction
from ..inputs import Inputs
from .members import Members
from .observing import observing
from .openings import with_literals_as_inputs, with_shifted_functions
from .surveying import Draft, first_draft
from .uses import Uses

SHIFTS = 0.05, 0.5, 5.0  # the least that changes the result is taken


def probed_inputs(function: SolvedFunction, members: Members) -> Inputs:
    """Raises ValueError if the notebook's uses of the answer cannot tell right from wrong."""
    runner, name = function.runner, function.__name__
    uses = Uses(runner.notebook, runner.play(), function.cell, name, members.private)
    draft = _observing_draft(function, uses, members)
    if untried := members.untried(draft.code):
        raise ValueError(translate("by_hand.unused_method", name=untried[0]))
    for inputs in _openings(function, uses, draft):
        if _tells_a_constant(inputs):
            return inputs
    raise ValueError(translate("by_hand.constant", name=name))


def _observing_draft(function: SolvedFunction, uses: Uses, members: Members) -> Draft:
    name = function.__name__
    if not uses.holders:
        raise ValueError(translate("by_hand.unrepeatable", name=name))
    draft = first_draft(function.runner, uses)
    if any(opaque_parts(draft.inputs)):
        raise ValueError(translate("by_hand.large_inputs", name=name))
    try:
        survey = function.result(encode(tuple(draft.inputs.values())), _probe(uses, draft))
    except TooBig:
        survey = None
    if survey is None:
        raise ValueError(translate("by_hand.uses_fail", name=name))
    code = observing(draft.code, survey[0], members)
    if not observing_calls(ast.parse(code)):
        raise ValueError(translate("by_hand.no_result", name=name))
    return Draft(code, draft.inputs)


def _openings(function: SolvedFunction, uses: Uses, draft: Draft) -> Iterator[Inputs]:
    """The ways to vary the probe, the safest first."""
    classes = [
        each.name for each in parsed(draft.code).statements if isinstance(each, ast.ClassDef)
    ]
    callers = {*uses.needs.borrowed, *classes}.union(*uses.holders.values())
    lifted = with_literals_as_inputs(draft, callers)
    has_data = not all(map(np.isscalar, lifted.inputs.values()))
    if has_data:
        yield _inputs(function, uses, lifted)
    if shifted := with_shifted_functions(draft, uses.name):
        *others, _ = shifted.inputs.values()
        yield from (_inputs(function, uses, shifted, encode((*others, each))) for each in SHIFTS)
    if not has_data:
        yield _inputs(function, uses, lifted)


def _inputs(function: SolvedFunction, uses: Uses, draft: Draft, *more: str) -> Inputs:
    """The notebook's own use is the first case."""
    return function.inputs([encode(tuple(draft.inputs.values())), *more], _probe(uses, draft))


def _probe(uses: Uses, draft: Draft) -> Probe:
    borrowed = tuple(sorted(uses.needs.borrowed))
    return Probe(uses.name, draft.code, inputs=tuple(draft.inputs), borrowed=borrowed)


def _tells_a_constant(inputs: Inputs) -> bool:
    """Whether the probe runs, and gives another result in some case than in the notebook's own."""
    if list(inputs.own) != list(inputs.calls) or any(opaque_parts(list(inputs.own.values()))):
        return False
    first = inputs.own[inputs.calls[0]]
    results = map(inputs.result_of, inputs.cases(np.random.default_rng(0)))
    return any(result and not same(first, result) for result in results)
