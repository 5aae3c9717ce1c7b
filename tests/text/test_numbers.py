from decimal import Decimal

import pytest

from residuo.text.numbers import cents, read_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0,5", "0.5"),
        (" −2.5 ", "-2.5"),
        ("0.125", "0.125"),
        ("1,000.00", "1000"),
        ("1.000,5", "1000.5"),
        ("2\u00a0024\u00a0001", "2024001"),
        ("1'250", "1250"),
        ("1e-3", "0.001"),
    ],
)
def test_a_number_is_read_as_people_write_it(text, number):
    assert read_number(text) == Decimal(number)


@pytest.mark.parametrize("text", ["", "nan", "inf", "1,2,3", "1.000.00", "1_0", "2 5", "1,250"])
def test_what_is_no_number_or_two_is_refused(text):
    with pytest.raises(ValueError, match=r"not a number|decimals or thousands"):
        read_number(text)


def test_the_caller_may_settle_the_doubt():
    assert (read_number("1,250", "decimals"), read_number("1.250", "thousands")) == (1.25, 1250)


@pytest.mark.parametrize(("number", "rounded"), [(11.75 * 0.7, 8.23), (0.125, 0.13), (2.675, 2.68)])
def test_a_half_rounds_up_whatever_its_binary_fraction(number, rounded):
    assert cents(number) == rounded
