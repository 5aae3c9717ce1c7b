"""The one place where two computations part, if they are otherwise the very same.

The answer is known to be wrong, so such a difference matters whatever it is.
"""

from collections.abc import Iterator

from ....messages.phrases import Message
from ..code.steps import Step
from ..code.vocabulary import ARITHMETIC, COMPARISONS
from ..recipes import Pair
from .differences import Difference, as_written, own


def sole_difference(pair: Pair) -> Iterator[Difference]:
    step, needed = pair.student.root, pair.solution.root
    if not (pair.student.is_fully_read and pair.solution.is_fully_read):
        return
    if step == needed:
        if step.name == "count" and step.written != needed.written:  # `size` of a table, say
            yield Difference(step.line, own("function", name=step.written))
        return
    user = step
    while inner := _only_unequal_parts(step, needed):
        user = step
        step, needed = inner
    if step in needed.inputs:
        line = user.line or step.line
        yield Difference(line, ())
    elif hint := _describe(step, needed, pair):
        yield Difference(step.line or user.line, hint)


def _only_unequal_parts(step: Step, needed: Step) -> tuple[Step, Step] | None:
    """If both are the same operation, and all their parts but one are equal."""
    shape, needed_shape = (
        (each.name, each.value, len(each.inputs), list(each.options)) for each in (step, needed)
    )
    if shape != needed_shape:
        return None
    unequal = {(a, b) for a, b in zip(step.parts, needed.parts, strict=True) if a != b}
    return unequal.pop() if len(unequal) == 1 else None


def _describe(step: Step, needed: Step, pair: Pair) -> Message:
    if step.literals and needed.literals:
        return own("value", value=as_written(step)) if step.line else ()
    if step.name == needed.name == "columns" and step.inputs == needed.inputs:
        return own("column", column=", ".join(step.value))
    if step in pair.student.variables and needed in pair.student.variables:
        return own("variable", name=pair.student.variables[step])
    return _describe_call(step, needed) if step.written else ()


def _describe_call(step: Step, needed: Step) -> Message:
    if needed in step.inputs:
        return own("extra-step", name=step.written)
    is_same_call = step.name == needed.name and step.options == needed.options
    if is_same_call and step.inputs == needed.inputs[::-1]:
        return own("order", name=step.written)
    if step.name != needed.name and step.inputs == needed.inputs:
        is_operator = step.name in ARITHMETIC | COMPARISONS | {"^"}
        return own("operator" if is_operator else "function", name=step.written)
    return ()
