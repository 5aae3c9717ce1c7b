"""The kinds of small edit that a worker tries on code, as `Trial.kind` names them."""

# Likelier kinds come first, and those that could make up for a mistake elsewhere come last.
KINDS = (
    "global",
    "indent",
    "result",
    "column",
    "off-by-one",
    "brackets",
    "operator",
    "sign",
    "function",
    "keyword",
    "axis",
    "variable",
    "order",
    "number",
    "text",
    "extra-call",
    "uncalled",
    "missing-call",
    "factor",
)
# These add a step or rearrange some. Made in a right answer, they mostly leave it right.
REARRANGING = "indent", "result", "column", "brackets", "order", "uncalled", "missing-call"
