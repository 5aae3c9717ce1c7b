"""Summary tables as students present them: formatted, styled, renamed, sorted and cut short."""

import numpy as np
import pandas as pd
import pytest

from tests.compare.test_meaning import finding, passes
from tests.courses import said

SALES = pd.DataFrame(
    {
        "Count": [1200, 35, 8],
        "Total": [1967.6412, 361.9377, -50.1918],
        "Share": [84.028, 14.062, 1.91],
    },
    index=pd.Index(["north", "south", "west"], name="shop"),
)
FORMATS = {"Count": "{:,}", "Total": "${:,.2f}", "Share": "{:.2f}%"}
SHOWN = SALES.apply(lambda column: column.map(FORMATS[column.name].format))
FRACTIONS = SALES.assign(Share=SALES.Share / 100)
OWN_NAMES = ("Count", "Total", "Share")


def reason(got, expected, **options):
    return said(finding(got, expected, **options).refusals[0].message)


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (2020, "2020", "2019"),
        (1967, "1,967", "1,967 rows or 1,968"),
        (True, "True", "False"),
        (3.0509, "$3.05", "$3"),
        (-3.0509, "-$3.05", "$3.05"),
        (0.84028, "84.03%", "84.03"),
        (84.028, "84.03 %", "0.84%"),
        (1234.0, "1234", "12,34"),
        ((576, 3.0509), ["576", "3.05 €"], ["576", "3.06 €"]),
        (SALES, SHOWN, SHOWN.assign(Total=["$1,967.64", "$361.94", "$50.19"])),
        (FRACTIONS, SHOWN, SHOWN.assign(Share=["84.03%", "14.06%", "1.81%"])),
        (SALES, SALES.style.format(FORMATS), FRACTIONS.style.format(FORMATS)),
        (SALES, FRACTIONS.style.format({"Share": "{:.2%}"}), FRACTIONS.style),
    ],
)
def test_a_number_may_be_formatted_for_display(expected, right, wrong):
    assert passes(right, expected, formatted=True)
    refused = finding(wrong, expected, formatted=True)
    assert refused.refusals and not refused.doubt


def test_it_is_wrong_where_the_task_is_to_convert_text():
    refused = finding(SHOWN, SALES, formatted=True, spelling=True)
    assert refused.refusals and not refused.doubt


@pytest.mark.parametrize(
    ("got", "expected", "formatted"),
    [("2020", 2020, False), (SHOWN, SALES, False), (SALES, SHOWN, True), ("2134", "02134", True)],
)
def test_it_needs_review_where_the_text_may_be_the_task(got, expected, formatted):
    assert "written as text" in said(finding(got, expected, formatted=formatted).doubt)


def test_the_wrong_column_is_named_and_not_the_formatted_ones():
    told = reason(SHOWN.assign(Share=["84.03%", "14.06%", "2.5%"]), SALES, formatted=True)
    assert "Share" in told and "west" in told and "Total" not in told


@pytest.mark.parametrize(
    "got",
    [
        SALES.rename(columns={"Share": "Percent"}),
        SALES.rename(columns={"Share": "Percent", "Total": "Sum"}).reset_index(),
    ],
)
def test_columns_may_have_the_students_own_names(got):
    assert passes(got, SALES, unnamed=OWN_NAMES)


@pytest.mark.parametrize(
    ("got", "missing"),
    [
        (SALES[["Total", "Count"]].set_axis(["Sum", "N"], axis=1), "`Share`."),
        (SALES.Total.rename("price"), "`Count`, `Share`."),
    ],
)
def test_only_the_columns_that_are_missing_are_said_to_be(got, missing):
    assert reason(got, SALES, unnamed=OWN_NAMES) == f"These columns are missing: {missing}"


def test_a_key_may_be_partly_in_the_index():
    expected = SALES.assign(id=[7, 8, 9]).set_index("id", append=True)
    assert passes(expected.reset_index("id"), expected)
    assert not passes(expected.reset_index("id").assign(id=[8, 7, 9]), expected)


def test_own_labels_in_a_column_need_review():
    got = SALES.reset_index().assign(shop=["N", "S", "W"])
    assert "other words" in said(finding(got, SALES).doubt)


RANKED = pd.DataFrame({"n": [9, 7, 5, 5, 1], "price": [1.5, 4.5, 2.5, 3.5, 9.5]}, index=[*"abcde"])
TOP = {"order": "ties", "first_rows": True}


@pytest.mark.parametrize("part", [lambda table: table, lambda table: table.n])
def test_another_row_that_ties_for_the_last_place_needs_review(part):
    expected = part(RANKED.head(3))
    assert "may tie" in said(finding(part(RANKED.loc[[*"abd"]]), expected, **TOP).doubt)
    for rows in "abe", "acd":
        refused = finding(part(RANKED.loc[[*rows]]), expected, **TOP)
        assert refused.refusals and not refused.doubt


def test_the_first_rows_by_another_column_are_said_to_be_so():
    told = reason(RANKED.nlargest(3, "price"), RANKED.head(3), **TOP)
    assert told.startswith("Its rows are not sorted by `n`")


def test_a_p_value_of_zero_needs_review():
    assert "exactly 0" in said(finding(0.0, np.pi * 1e-31, tails=True).doubt)
