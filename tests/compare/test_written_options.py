"""An option counts however its letter is written, unless the answer names another too."""

import pytest

from residuo.compare.choices import not_an_option
from residuo.compare.options import CompareOptions, compare_with
from residuo.compare.problems import Problem

CHOICE = CompareOptions(choices=("a", "b", "c"))


@pytest.mark.parametrize(
    "pick", ["b)", "(b)", "B.", "b) It has a mean", "b. P(A) is small", "Opción B", "b - median"]
)
def test_an_option_may_be_written_as_the_task_lists_it(pick):
    compare_with(CHOICE, pick, "b")
    compare_with(CHOICE, ["a", pick], {"a", "b"})
    assert not not_an_option(pick, CHOICE.choices)
    with pytest.raises(Problem):
        compare_with(CHOICE, pick, "a")


@pytest.mark.parametrize("pick", ["b) or c)", "b) and c", "b) median, (c) range", "b, c", "d) b"])
def test_a_text_that_names_two_options_picks_neither(pick):
    assert not_an_option(pick, CHOICE.choices)
    with pytest.raises(Problem):
        compare_with(CHOICE, pick, "b")
