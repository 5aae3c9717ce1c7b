"""What a plot draws, and on which axis."""

from collections.abc import Iterator
from itertools import product

from ..code.steps import Step, columns_behind, lineage, path_of
from ..code.vocabulary import GROUPINGS
from ..recipes import Pair
from .differences import Difference, own, revealed

# Kinds of plot that can be made to show the same thing.
INTERCHANGEABLE = ({"bar", "hist"}, {"marked-line", "scatter"}, {"marked-line", "line"})


def may_show_the_same(drawing: Step, other: Step) -> bool:
    return drawing.value == other.value or {drawing.value, other.value} in INTERCHANGEABLE


def other_kind_of_plot(pair: Pair) -> Iterator[Difference]:
    drawings, needed = pair.student.named("draw"), pair.solution.named("draw")
    if not drawings or not needed:
        return
    if not any(may_show_the_same(*both) for both in product(drawings, needed)):
        hint = own("plot", name=drawings[0].written)
        yield Difference(drawings[0].line, hint, revealed("function", name=needed[0].written))


def exchanged_axes(pair: Pair) -> Iterator[Difference]:
    for drawing, needed in product(pair.only_student("draw"), pair.only_solution("draw")):
        axes, needed_axes = (list(map(columns_behind, each.inputs)) for each in (drawing, needed))
        has_two_axes = len(set(axes)) == 2 and all(axes) and drawing.value not in ("bar", "box")
        if has_two_axes and axes == needed_axes[::-1]:
            across, upwards = (", ".join(sorted(names)) for names in axes)
            yield Difference(drawing.line, own("axes", x=across, y=upwards))


def misaligned_labels(pair: Pair) -> Iterator[Difference]:
    """Labels in order of appearance, beside values that pandas has sorted."""
    for drawing in pair.only_student("draw"):
        if len(drawing.inputs) != 2 or drawing.inputs[0].name != "unique":
            continue
        labels, values = drawing.inputs
        is_sorted = any(step.name in ("groupby", "value_counts") for step in path_of(values))
        if is_sorted and labels not in lineage(values):
            yield Difference(drawing.line, own("misaligned", name=labels.written))


def pooled_boxes(pair: Pair) -> Iterator[Difference]:
    """One box for a single column, where the solution has one for each of several groups."""
    for drawing, needed in product(pair.only_student("draw"), pair.only_solution("draw")):
        if drawing.value == needed.value == "box" and len(pair.student.named("draw")) == 1:
            is_single = _boxes(drawing) == 1 and drawing.inputs[0].name == "columns"
            if is_single and len(drawing.inputs[0].value) == 1 and _boxes(needed) > 1:
                yield Difference(drawing.line, own("one-box"))


def _boxes(drawing: Step) -> int:
    """At least so many."""
    if len(drawing.inputs) > 1 or "hue" in drawing.options:
        return 2
    return len(drawing.inputs[0].members) if drawing.inputs else 0


def histogram_of_counts(pair: Pair) -> Iterator[Difference]:
    """A histogram counts by itself, so one of counts shows how often each count occurs."""
    for drawing in pair.only_student("draw"):
        is_of_counts = drawing.inputs and drawing.inputs[0].name == "value_counts"
        if drawing.value == "hist" and is_of_counts and not pair.solution.has(GROUPINGS):
            yield Difference(drawing.line, own("counts-twice", name=drawing.inputs[0].written))
