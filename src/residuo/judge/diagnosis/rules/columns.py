"""Which columns an answer is computed from, and by which its rows are grouped."""

from collections.abc import Iterator

from ..code.steps import Step, columns_behind
from ..code.vocabulary import COMPARISONS, GROUPINGS, SUMMARIES, words
from ..recipes import Pair, Recipe
from .differences import Difference, own, revealed

# Names that the libraries give to the columns of their own results.
RESULT_COLUMNS = SUMMARIES | words("index proportion size const Intercept 25% 50% 75%")
PREDICTORS_AT = {"OLS": 1, "Logit": 1, "GLM": 1, "fit": 1}
GROUP_BY_THEMSELVES = words("barplot countplot lineplot histplot hist")


def other_column(pair: Pair) -> Iterator[Difference]:
    """Each side takes values from a column that the other never names."""
    extra, lacking = _own_columns(pair), _own_columns(pair.swapped)
    if extra and lacking:
        column, step = next(iter(extra.items()))
        answer = revealed("columns", names=", ".join(lacking))
        yield Difference(step.line, own("column", column=column), answer)


def missing_column(pair: Pair) -> Iterator[Difference]:
    """The student picks columns, and never names one whose values the solution needs."""
    student = pair.student
    lacking = _own_columns(pair.swapped)
    if not lacking or _own_columns(pair) or not student.is_fully_read or _predictors(student):
        return
    # A column that is dropped, or taken by position, need not be named, nor in another method.
    if student.has(["drop", "lookup", "select_dtypes"]) or pair.distance > 3:
        return
    if used := sorted(columns_behind(student.root) - student.made_columns - RESULT_COLUMNS):
        hint = own("few-columns", names=", ".join(used))
        yield Difference(
            student.main_step.line, hint, revealed("columns", names=", ".join(lacking))
        )


def _own_columns(pair: Pair) -> dict[str, Step]:
    """The columns of the data whose values only the student's code uses."""
    student = pair.student
    ignored = pair.solution.mentions | student.made_columns | RESULT_COLUMNS
    ignored |= student.group_keys.keys()
    # Any column serves for counting rows, and those of conditions have rules of their own.
    for step in student.named("count", *COMPARISONS, "isin"):
        ignored |= columns_behind(step)
    selections = student.named("columns")
    narrowed = {step.inputs[0] for step in selections}
    return {
        name: step
        for step in selections
        for name in step.value
        if name not in ignored and step not in narrowed
    }


def other_predictors(pair: Pair) -> Iterator[Difference]:
    fitted, needed = _predictors(pair.student), _predictors(pair.solution)
    if not fitted or not needed:
        return
    (step, names), (_, needed_names) = fitted, needed
    is_made = (names | needed_names) & (pair.student.made_columns | pair.solution.made_columns)
    if names != needed_names and not is_made:
        hint = own("predictors", names=", ".join(sorted(names)))
        yield Difference(
            step.line, hint, revealed("columns", names=", ".join(sorted(needed_names)))
        )


def _predictors(recipe: Recipe) -> tuple[Step, frozenset[str]] | None:
    for step in reversed(recipe.named(*PREDICTORS_AT)):
        if step.inputs[1:] and (names := columns_behind(step.inputs[1])):
            return step, names
    return None


def other_groups(pair: Pair) -> Iterator[Difference]:
    keys, needed_keys = pair.student.group_keys, pair.solution.group_keys
    if not keys or not needed_keys:
        return
    extra = _own_keys(pair)
    lacks_a_key = _own_keys(pair.swapped) and pair.student.is_fully_read
    # One more key may follow from the others, as a name from its id, and then changes no group.
    has_another_key = extra and not needed_keys.keys() <= keys.keys()
    if lacks_a_key or has_another_key:
        step = keys[extra[0] if extra else min(keys)]
        answer = revealed("groups", names=", ".join(needed_keys))
        yield Difference(step.line, own("groups", names=", ".join(keys)), answer)


def missing_groups(pair: Pair) -> Iterator[Difference]:
    summarises_nothing = pair.solution.has(SUMMARIES) and not pair.student.has(SUMMARIES)
    is_plot = pair.student.has(["draw"]) and not pair.student.has(["filter", "lookup"])
    draws_raw_rows = is_plot and summarises_nothing and pair.solution.has(["groupby"])
    if (_own_keys(pair.swapped) or draws_raw_rows) and _is_ungrouped(pair.student):
        answer = revealed("groups", names=", ".join(pair.solution.group_keys))
        yield Difference(pair.student.main_step.line, own("no-groups"), answer)


def extra_groups(pair: Pair) -> Iterator[Difference]:
    if (extra := _own_keys(pair)) and _is_ungrouped(pair.solution):
        line = pair.student.group_keys[extra[0]].line
        yield Difference(line, own("extra-groups", names=extra[0]))


def _own_keys(pair: Pair) -> list[str]:
    """The columns that the student groups by, and that the solution never names."""
    known = pair.solution.mentions | pair.student.made_columns
    return [key for key in pair.student.group_keys if key not in known]


def _is_ungrouped(recipe: Recipe) -> bool:
    """Whether it surely treats each row on its own."""
    if any(step.written in GROUP_BY_THEMSELVES for step in recipe.named("draw")):
        return False
    return recipe.is_fully_read and not recipe.has(
        [*GROUPINGS, "each", "unique", "drop_duplicates", "Counter"]
    )
