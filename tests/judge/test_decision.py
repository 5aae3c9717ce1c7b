"""The table that decides between pass, charge and review."""

import pytest

from residuo.judge.follow_through.decision import Decision, Evidence, decide


@pytest.mark.parametrize(
    ("evidence", "decision"),
    [
        (Evidence(passes=True), Decision.PASS),
        (Evidence(passes=True, may_be_second_guess=True), Decision.REVIEW),
        (Evidence(), Decision.CHARGE),
        (Evidence(broken_by_us=True), Decision.REVIEW),
        (Evidence(uses_own_names=True), Decision.REVIEW),
        (Evidence(uses_own_names=True, has_own_mistake=True), Decision.CHARGE),
    ],
)
def test_a_doubt_goes_to_review_unless_the_answer_has_a_mistake_of_its_own(evidence, decision):
    assert decide(evidence) is decision
