"""Reading the fields of a form that edits the settings file. An error names its field."""

import re
from collections.abc import Mapping
from contextlib import suppress

from flask import request

from ..errors import UsageError
from ..text.numbers import read_number
from .context import said

LARGEST = 10**6


def edited_fields(now: Mapping[str, str]) -> dict[str, str]:
    """Only what was edited is saved, so that a page left open undoes no change made elsewhere."""
    typed = {field: request.form[field].strip() for field in now if field in request.form}
    return {
        field: text
        for field, text in typed.items()
        if text != request.form.get(f"was-{field}", now[field])
    }


def as_typed(number: float | None) -> str:
    return "" if number is None else f"{number:.10g}"


def typed_amount(
    text: str, label: str, least: float = 0, most: float = LARGEST
) -> int | float | None:
    """None if the field is empty. It is not rounded, since a weight may be 0.125."""
    if not text:
        return None
    with suppress(ValueError):
        if least <= (number := read_number(text, "decimals")) <= most:
            return int(number) if number == int(number) else float(number)
    cause = said("fields.amount", text=text[:20], least=as_typed(least), most=as_typed(most))
    raise field_error(label, cause)


def typed_count(text: str, label: str, least: int, most: int) -> int | None:
    """None if the field is empty."""
    if not text:
        return None
    if re.fullmatch(r"[0-9]{1,9}", text) and least <= int(text) <= most:
        return int(text)
    raise field_error(label, said("fields.count", text=text[:20], least=least, most=most))


def field_error(label: str, cause: object) -> UsageError:
    return UsageError(f"{label}: {cause}.")
