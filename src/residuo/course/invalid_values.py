"""What is wrong with the value of a setting or of a tag's entry, in a teacher's words."""

from pydantic import ValidationError

from ..messages.staff import translate


def why_invalid(error: ValidationError) -> str:
    """What the first wrong value should have been."""
    first = error.errors()[0]
    context = first.get("ctx", {})
    if first["type"] == "literal_error":
        return translate("invalid.choice", choices=context["expected"].replace(" or ", ", "))
    if "gt" in context:
        return translate("invalid.above", bound=f"{context['gt']:.10g}")
    if "ge" in context:
        return translate("invalid.at_least", bound=f"{context['ge']:.10g}")
    if "lt" in context:
        return translate("invalid.below", bound=f"{context['lt']:.10g}")
    if "le" in context:
        return translate("invalid.at_most", bound=f"{context['le']:.10g}")
    by_type = {
        "int": translate("invalid.whole_number"),
        "float": translate("invalid.number"),
        "bool": translate("invalid.true_or_false"),
        "string": translate("invalid.text"),
        "tuple": translate("invalid.list"),
        "dict": translate("invalid.dictionary"),
        "model": translate("invalid.dictionary"),
    }
    return by_type.get(first["type"].partition("_")[0]) or translate("invalid.unusable")
