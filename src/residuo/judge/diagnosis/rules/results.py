"""What the answer is of its last step: a whole result, a label, a count of rows, a text."""

from collections.abc import Iterator

from ..code.steps import Step, constant, path_of
from ..code.vocabulary import CONDITIONS, GROUPINGS, RESULT_PARTS, SUMMARIES, TESTS, words
from ..recipes import Pair, Recipe
from .differences import Difference, own, revealed

LITERAL = words("constant list dict library")
SELECTING = words("filter list merge constant dropna drop_duplicates read_csv")
DISTINCT = words("nunique unique drop_duplicates duplicated")
SINGLE_PARTS = words("statistic pvalue slope intercept rvalue stderr count corr item")


def typed_in(pair: Pair) -> Iterator[Difference]:
    """A number that is not computed, where the solution computes it from the data."""
    numbers = pair.student.root.members
    if all(each.is_number for each in numbers) and not LITERAL.issuperset(pair.solution.uses):
        yield Difference(numbers[0].line, own("typed"))


def uncalled_method(pair: Pair) -> Iterator[Difference]:
    """`df.describe` without brackets, which reads like a column of that name."""
    step = pair.student.root
    if step.name == "columns" and f".{step.value[0]}" in step.line:
        name = step.value[0]
        is_called_there = any(each.written == name for each in pair.only_solution(name))
        if is_called_there and name not in pair.solution.mentions:
            yield Difference(step.line, own("uncalled", name=name))


def whole_result(pair: Pair) -> Iterator[Difference]:
    """A test's result or a matrix of correlations, where the solution takes one number."""
    step, needed = pair.student.root, pair.solution.root
    is_matrix = step.name == "corrcoef" or (step.name == "corr" and len(step.inputs) == 1)
    needs_matrix = needed.name == "corr" and len(needed.inputs) == 1
    if (
        (is_matrix or step.name in RESULT_PARTS)
        and needed.name in SINGLE_PARTS
        and not needs_matrix
    ):
        yield Difference(step.line, own("whole-result", name=step.written))


def pvalue_for_correlation(pair: Pair) -> Iterator[Difference]:
    step, solution = pair.student.root, pair.solution
    if step.name == "pvalue" and solution.has(["corr", "corrcoef"]) and not solution.has(TESTS):
        yield Difference(step.line, own("pvalue"))


def not_summarised(pair: Pair) -> Iterator[Difference]:
    """The solution gives one figure, and the student the values that it is taken of."""
    step, needed = pair.student.root, pair.solution.main_step
    if needed.name not in SUMMARIES:
        return
    path = [each.name for each in path_of(step)]
    is_group_summary = [name for name in path if name != "columns"][1:2] == ["groupby"]
    is_by_group = step.name == "value_counts" or (step.name in SUMMARIES and is_group_summary)
    if is_by_group and not pair.solution.has(GROUPINGS):
        yield Difference(step.line, own("each-value"))
    elif len(path) > 1 and (SELECTING | {"columns", "earlier", "unique"}).issuperset(path):
        yield Difference(step.line, own("not-summarised"))


def whole_rows(pair: Pair) -> Iterator[Difference]:
    """The solution takes one column of some rows, and the student the rows."""
    step, needed = pair.student.root, pair.solution.root
    if needed.name == "unique" and needed.inputs:
        needed = needed.inputs[0]
    takes_one_column = needed.name == "columns" and len(needed.value) == 1
    is_table = all(each.name in SELECTING for each in path_of(step))
    if step.name == "filter" and is_table and takes_one_column:
        yield Difference(step.line, own("whole-rows"))


def value_for_label(pair: Pair) -> Iterator[Difference]:
    """The largest value where the solution says whose it is, or only the label of its row."""
    step, needed = pair.student.root, pair.solution.root
    if not pair.solution.has(["idxmax", "idxmin"]) or step.name == needed.name:
        return
    if step.name in ("max", "min"):
        yield Difference(step.line, own("extreme-value", name=step.written))
    elif step.name in ("idxmax", "idxmin") and needed.name == "columns":
        yield Difference(step.line, own("row-label", name=step.written))


def other_end(pair: Pair) -> Iterator[Difference]:
    """The first rows of an order that starts at the other end than the solution's extreme."""
    student, solution = pair.student, pair.solution
    wants_largest = solution.has(["idxmax", "nlargest", "max"])
    if wants_largest == solution.has(["idxmin", "nsmallest", "min"]) or solution.has(
        ["sort_values"]
    ):
        return
    firsts = [step for step in student.named("item") if step.inputs[1] == constant(0)]
    for first in firsts + student.named("head"):
        orders = [step for step in path_of(first) if step.name in ("sort_values", "reversed")]
        if orders and orders[0].options.get("ascending") == constant(wants_largest):
            hint = own("ascending" if wants_largest else "descending", name=orders[0].written)
            yield Difference(orders[0].line, hint)


def other_count(pair: Pair) -> Iterator[Difference]:
    """Rows where the solution counts different values, or the reverse."""
    student, solution = pair.student, pair.solution
    for step in student.named("count"):
        if step.inputs[0].name in CONDITIONS and step not in solution.steps:
            yield Difference(step.line, own("counts-all", name=step.written))
    counts_both = solution.has(["nunique"]) and solution.has(["count"])
    if _counts_distinct(solution) and _counts_rows(student) and not counts_both:
        step = student.named("count", "value_counts")[0]
        answer = revealed("function", name=solution.named(*DISTINCT)[0].written)
        yield Difference(step.line, own("counts-rows", name=step.written), answer)
    elif student.has(["nunique"]) and _counts_rows(solution):
        step = student.named("nunique")[0]
        answer = revealed("function", name=solution.named("count", "value_counts")[0].written)
        yield Difference(step.line, own("counts-distinct", name=step.written), answer)


def _counts_distinct(recipe: Recipe) -> bool:
    counted = (step for count in recipe.named("count", "value_counts") for step in path_of(count))
    return recipe.has(["nunique"]) or any(step.name == "drop_duplicates" for step in counted)


def _counts_rows(recipe: Recipe) -> bool:
    """Whether it counts, and nothing in it can have removed repeats first."""
    counts = recipe.named("count", "value_counts")
    merges_rows = any(
        step.name in SUMMARIES | {"first", "last", "value_counts", "agg", "groups"}
        for count in counts
        for step in path_of(count)[1:]
    )
    counts_groups = any(s.written == "len" and s.inputs[0].name == "groupby" for s in counts)
    may_be_distinct = merges_rows or counts_groups or recipe.has([*DISTINCT, "each"])
    return bool(counts) and recipe.is_fully_read and not may_be_distinct


def spread_for_error(pair: Pair) -> Iterator[Difference]:
    """The standard deviation of the data, where the solution has that of their mean."""
    student, solution = pair.student, pair.solution
    needs_error = solution.has(["sem"]) or (solution.has(["std"]) and solution.has(["sqrt"]))
    is_interval = solution.has(["t.ppf", "norm.ppf", "t.interval", "norm.interval"])
    if needs_error and is_interval and not student.has(["sem", "sqrt", "**", "/", "unknown"]):
        for step in student.named("std"):
            yield Difference(step.line, own("spread", name=step.written))


def other_unit(pair: Pair) -> Iterator[Difference]:
    """A percentage for a proportion, or the reverse."""
    student, solution = pair.student, pair.solution
    extra, lacking = _percentages(student), _percentages(solution)
    if extra and not _may_scale(solution):
        yield Difference(extra[0].line, own("percentage"))
    elif lacking and not _may_scale(student):
        yield Difference(student.main_step.line, own("proportion"))


def _percentages(recipe: Recipe) -> list[Step]:
    if recipe.has(["draw"]):
        return []
    return [step for step in recipe.named("*") if step.inputs[1] == constant(100)]


def _may_scale(recipe: Recipe) -> bool:
    has_hundred = not recipe.mentions.isdisjoint([100, 0.01])
    return has_hundred or recipe.has(["percentile", "format", "unknown"])
