"""Which rows an answer is computed from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import PureWindowsPath
from typing import Any

from ..code.steps import Step, columns_behind, lineage, path_of
from ..code.vocabulary import COMPARISONS, TWO_SAMPLE_TESTS, words
from ..recipes import Pair, Recipe
from .differences import Difference, as_written, own, revealed

EQUALITIES = words("== !=")
READERS = words("read_csv read_excel read_json read_table read_parquet load_dataset")
PICKING = COMPARISONS | words("isin contains startswith cut clip lookup")
NARROWING = words("filter lookup drop get_group groupby each earlier")
STRICT = {">=": ">", "<=": "<"}


@dataclass(frozen=True)
class Condition:
    """A comparison of a column with a constant. `isin` is one for each of its values."""

    column: str
    operator: str
    value: Any
    step: Step

    @property
    def meaning(self) -> tuple[str, str, Any]:
        return self.column, self.operator, self.value

    def __str__(self) -> str:
        if self.step.name == "isin":
            word = "in" if self.operator == "==" else "not in"
            return f"{self.column} {word} {as_written(self.step.inputs[1])}"
        return f"{self.column} {self.operator} {self.value!r}"


def conditions(recipe: Recipe) -> list[Condition]:
    negated = {part for step in recipe.named("not") for part in lineage(step, _logical_parts)}
    found = []
    for step in recipe.named(*COMPARISONS, "isin"):
        names = columns_behind(step)
        if len(step.inputs) != 2 or len(names) != 1 or not step.inputs[1].literals:
            continue
        if step.name == "isin":
            operator = "!=" if step in negated else "=="
        elif step in negated:
            continue  # under a negated `&` or `|`, where it has no meaning of its own
        else:
            operator = step.name
        found += [Condition(min(names), operator, each, step) for each in step.inputs[1].literals]
    return found


def _logical_parts(step: Step) -> tuple[Step, ...]:
    return step.inputs if step.name in ("not", "&", "|") else ()


def _unmatched(pair: Pair) -> list[Condition]:
    """The student's conditions that the solution does not have."""
    shared = {condition.meaning for condition in conditions(pair.solution)}
    return [each for each in conditions(pair.student) if each.meaning not in shared]


def other_condition(pair: Pair) -> Iterator[Difference]:
    """Both compare the same column, but in different ways."""
    for condition in _unmatched(pair):
        for needed in _unmatched(pair.swapped):
            if condition.column != needed.column or _may_agree(condition, needed, pair):
                continue
            is_at_limit = condition.value == needed.value and _way(condition) == _way(needed)
            hint = own("limit" if is_at_limit else "condition", condition=condition)
            yield Difference(condition.step.line, hint, revealed("condition", condition=needed))


def _way(condition: Condition) -> str:
    return STRICT.get(condition.operator, condition.operator)


def _may_agree(condition: Condition, needed: Condition, pair: Pair) -> bool:
    operators = {condition.operator, needed.operator}
    if condition.step.inputs[0].name != needed.step.inputs[0].name:
        return True  # one of them compares something that it made of the column
    if condition.value == needed.value:
        is_complement = operators in ({"==", "!="}, {"<", ">="}, {">", "<="})
        return is_complement and pair.differs_in(["-", "drop", "either", "where"])
    if operators & EQUALITIES:
        return len(operators) > 1  # `!= "F"` may be `== "M"`, and `> 0` may be `== 1`
    are_whole = isinstance(condition.value, int) and isinstance(needed.value, int)
    if not are_whole or len(operators) == 1 or _way(condition) != _way(needed):
        return False
    strict, loose = sorted([condition, needed], key=lambda each: each.operator in STRICT)
    return loose.value - strict.value == (1 if strict.operator == ">" else -1)


def missing_condition(pair: Pair) -> Iterator[Difference]:
    student = pair.student
    if not student.is_fully_read or not pair.solution.has(["filter"]):
        return
    for needed in _unmatched(pair.swapped):
        is_made = needed.column in pair.solution.made_columns
        if (
            is_made
            or needed.value in student.mentions - {0, 1}
            or _picks_by(student, needed.column)
        ):
            continue
        answer = revealed("condition", condition=needed)
        if others := [
            each for each in _unmatched(pair) if not _picks_by(pair.solution, each.column)
        ]:
            yield Difference(others[0].step.line, own("condition", condition=others[0]), answer)
        elif kept := conditions(student):
            yield Difference(kept[-1].step.line, own("few-conditions", condition=kept[-1]), answer)
        elif not student.has(["filter", "lookup", "either", "where", "get_group"]):
            yield Difference(student.main_step.line, own("all-rows"), answer)


def _picks_by(recipe: Recipe, column: str) -> bool:
    """Whether the column has any part in choosing or grouping its rows."""
    tests = recipe.named(*PICKING)
    is_tested = any(column in columns_behind(part) for test in tests for part in test.inputs)
    is_named = any(step.value == column for step in recipe.named("constant"))
    plots = [step for step in recipe.named("draw") if step.value in ("box", "bar", "violin")]
    is_axis = any(column in columns_behind(step.inputs[0]) for step in plots if step.inputs[1:])
    return is_tested or is_named or is_axis or column in recipe.group_keys


def missing_value(pair: Pair) -> Iterator[Difference]:
    """Both list values of a column, or bound it, and one of them has fewer."""
    extra, lacking = _unmatched(pair), _unmatched(pair.swapped)
    if (extra and lacking) or pair.solution.has(TWO_SAMPLE_TESTS):  # whose values are its groups
        return
    for odd in extra or lacking:
        other = pair.solution if extra else pair.student
        alike = [each for each in conditions(other) if each.column == odd.column]
        if not alike or odd.value in other.mentions or other.has(["not", "-", "groupby"]):
            continue
        if extra:
            hint = own("extra-condition", condition=odd)
            yield Difference(odd.step.line, hint)
        else:
            hint = own("few-conditions", condition=alike[0])
            yield Difference(alike[0].step.line, hint, revealed("condition", condition=odd))


def extra_condition(pair: Pair) -> Iterator[Difference]:
    solution = pair.solution
    if not solution.is_fully_read or not pair.student.has(["filter"]):
        return
    looked_up = solution.mentions - {condition.value for condition in conditions(solution)}
    for condition in _unmatched(pair):
        is_made = condition.column in pair.student.made_columns
        is_flag = condition.value in (0, 1) and condition.column in solution.mentions
        is_known = _picks_by(solution, condition.column) or condition.value in looked_up
        if not (is_made or is_flag or is_known):
            yield Difference(condition.step.line, own("extra-condition", condition=condition))


def unfiltered_sample(pair: Pair) -> Iterator[Difference]:
    """A group that is tested against the whole table, of which it is a part."""
    tests = product(pair.only_student(*TWO_SAMPLE_TESTS), pair.only_solution(*TWO_SAMPLE_TESTS))
    for test, needed in tests:
        is_one_whole = sorted(map(_is_part, test.inputs)) == [False, True]
        if is_one_whole and all(map(_is_part, needed.inputs)) and pair.student.is_fully_read:
            yield Difference(test.line, own("whole-sample", name=test.written))


def other_denominator(pair: Pair) -> Iterator[Difference]:
    """A share of all rows, where the solution takes it within a group."""
    wholes = [step.inputs[1] for step in pair.solution.named("/")] + pair.solution.named("mean")
    if not wholes or not all(map(_is_part, wholes)):
        return
    for step in pair.only_student("/"):
        part, whole = step.inputs
        if whole.name == "count" and _is_part(part) and not _is_part(whole):
            yield Difference(step.line, own("denominator"))


def _is_part(values: Step) -> bool:
    return any(step.name in NARROWING for step in path_of(values))


def table_as_values(pair: Pair) -> Iterator[Difference]:
    """`isin` of some rows of the very table, whose column names it then compares with."""
    for step in pair.only_student("isin"):
        if len(step.inputs) == 2 and step.inputs[0].name == "columns":
            column, values = step.inputs
            if values.name == "filter" and values.inputs[0] == column.inputs[0]:
                yield Difference(step.line, own("table-as-values"))


def other_connective(pair: Pair) -> Iterator[Difference]:
    """`|` for `&` or the reverse, between the same conditions."""
    for step in pair.only_student("&", "|"):
        for needed in pair.only_solution("&", "|"):
            if step.name != needed.name and set(step.inputs) == set(needed.inputs):
                hint = own("both" if step.name == "&" else "either")
                yield Difference(step.line, hint)


def other_table(pair: Pair) -> Iterator[Difference]:
    """An earlier state of the table, or another file."""
    if stale := pair.stale_table:
        readers = [step for step in pair.student.steps if "earlier" in (p.name for p in step.parts)]
        line = readers[0].line if readers else ""
        hint = own("stale-table", name=stale.variable)
        yield Difference(line, hint, revealed("table", name=stale.answer))
    files, needed_files = _files(pair.student), _files(pair.solution)
    extra, lacking = files - needed_files, needed_files - files
    if extra and lacking:
        hint = own("file", name=min(extra))
        yield Difference(pair.student.main_step.line, hint, revealed("table", name=min(lacking)))


def _files(recipe: Recipe) -> set[str]:
    paths = (path for step in recipe.named(*READERS) for part in step.inputs for path in part.texts)
    return {PureWindowsPath(path).name.casefold() for path in paths}  # it takes both slashes


def other_split(pair: Pair) -> Iterator[Difference]:
    """The training part where the solution has the test part, or all rows for either."""
    parts, needed_parts = _split_parts(pair.student), _split_parts(pair.solution)
    if not needed_parts or not parts:
        return
    for step in pair.only_student("fit", "predict", "score", "fit_transform"):
        for needed in pair.only_solution(step.name):
            data, needed_data = step.inputs[1:2], needed.inputs[1:2]
            if not data or not needed_data or needed_data[0] not in needed_parts:
                continue
            is_unsplit = not any(each in parts for each in lineage(data[0]))
            part = "all" if is_unsplit else parts.get(data[0])
            if part and part != needed_parts[needed_data[0]]:
                yield Difference(step.line, own(f"split-{part}", name=step.written))


def _split_parts(recipe: Recipe) -> dict[Step, str]:
    return {
        step: "test" if step.inputs[1].value % 2 else "train"
        for step in recipe.named("item")
        if step.inputs[0].name == "train_test_split"
    }
