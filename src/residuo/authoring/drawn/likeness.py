"""Whether a plot shows the solution's data, in whatever style: the check of a plot with none."""

from collections.abc import Collection, Sequence
from itertools import combinations, islice, product

from ...compare.problems import Problem
from ...protocol.projections import Panel
from .doubts import doubt_about
from .features import Feature, Groups, Points, Series
from .legends import has_false_legend
from .plotted import turned
from .reading import features
from .series import is_shifted
from .summaries import Pairs
from .variants import Variants

MOST_MISSING = 30  # features. A plot that lacks so many earns nothing, and the search ends
MOST_CREDIT = 0.5  # for a plot that lacks something
# Faults of a plot that has the right data, and says something false with them.
MISREPRESENTATIONS = {
    "plot-legend",
    "plot-mislabelled",
    "plot-mislabelled-slices",
    "plot-paired",
    "plot-shifted",
}


def shows_as(panels: Sequence[Panel], expected: Sequence[Panel]) -> None:
    """Raises a `Problem` unless the panels show all that the expected ones do."""
    shows_with((), panels, expected)


def shows_with(
    freedoms: Collection[str], panels: Sequence[Panel], expected: Sequence[Panel]
) -> None:
    """As `shows_as`, but they may differ in the ways that the task leaves free."""
    by_reference = [features(reference) for reference in expected]
    if not any(by_reference):
        raise TypeError("the solution draws no data that a plot could be compared with")
    variants = Variants(by_reference, freedoms)
    wanted = [feature for each in by_reference for feature in each if variants.is_needed(feature)]
    if missing := list(islice(variants.missing_from(panels), MOST_MISSING)):
        problem = Problem(_fault(missing, wanted, panels))
        if len(missing) < MOST_MISSING:
            problem.credit = min(1 - len(missing) / len(wanted), MOST_CREDIT)
        if problem.code not in MISREPRESENTATIONS:
            problem.doubt = doubt_about(variants, missing, panels)
        raise problem
    if any(_has_shifted_series(panels, each) for each in by_reference):
        raise _half_right("plot-shifted")
    if any(has_false_legend(panels, reference) for reference in expected):
        raise _half_right("plot-legend")
    if _has_other_library(panels, expected, freedoms):
        problem = _half_right("plot-library")
        problem.doubt = problem.message
        raise problem


def _half_right(code: str) -> Problem:
    problem = Problem(code)
    problem.credit = MOST_CREDIT
    return problem


def _has_other_library(
    panels: Sequence[Panel], expected: Sequence[Panel], freedoms: Collection[str]
) -> bool:
    """Whether the solution is drawn with the library that the task names, and the answer is not."""
    solution_obeys = any(panel.library in freedoms for panel in expected)
    return solution_obeys and not any(panel.library in ("", *freedoms) for panel in panels)


def _fault(missing: Sequence[Feature], wanted: Sequence[Feature], panels: Sequence[Panel]) -> str:
    """The key of the message that says as much as the panels show about what went wrong."""
    sideways = [turned(panel) for panel in panels]
    if all(isinstance(each, Series | Points | Pairs | Groups) for each in missing) and all(
        any(map(each.is_in, sideways)) for each in missing
    ):
        return "plot-swapped"
    first = missing[0]
    # What answers for another feature of this kind is no failed attempt at this one.
    present = [each for each in wanted if each.kind == first.kind and each not in missing]
    for panel in panels:
        fault = first.fault_in(panel)
        is_taken = any(each.is_in(panel) for each in present)
        if fault and (fault.startswith("plot-mislabelled") or not is_taken):
            return fault
    return f"plot-{first.kind}"


def _has_shifted_series(panels: Sequence[Panel], wanted: Sequence[Feature]) -> bool:
    """Whether two series of one of the solution's panels are only ever drawn out of step."""
    series = [each for each in wanted if isinstance(each, Series)]
    rows_of_points = [each.as_series() for each in wanted if isinstance(each, Points)]
    series += [each for each in rows_of_points if each]
    if len(series) < 2:
        return False
    placings = [[list(each.placings_in(panel)) for panel in panels] for each in series]
    for one, other in combinations(placings, 2):
        pairs = [pair for in_panel in zip(one, other, strict=True) for pair in product(*in_panel)]
        if pairs and all(is_shifted(*pair) for pair in pairs):
            return True
    return False
