import pytest
from pydantic import ValidationError

from residuo.course.folder import Settings
from residuo.course.invalid_values import why_invalid


@pytest.mark.parametrize(
    ("setting", "wanted"),
    [
        ({"late_penalty_per_day": 10}, "at most 1"),
        ({"grace_minutes": 10**7}, "at most 1000000"),
        ({"timeout": 0}, "greater than 0"),
        ({"memory_mb": 1}, "at least 64"),
        ({"slip_days": 1.5}, "a whole number"),
        ({"timeout": "long"}, "a number"),
        ({"allow_unconfined": "perhaps"}, "True or False"),
        ({"language": "fr"}, "one of these: 'es', 'en'"),
        ({"timezone": 6}, "a text between quotation marks"),
        ({"languages": "es"}, "a list between square brackets"),
        ({"assignments": {"quiz": 3}}, "a dictionary between curly brackets"),
    ],
)
def test_it_says_what_the_value_must_be(setting, wanted):
    with pytest.raises(ValidationError) as raised:
        Settings(**setting)
    assert why_invalid(raised.value) == f"it must be {wanted}"
