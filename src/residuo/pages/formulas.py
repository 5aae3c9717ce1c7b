"""Where a formula in Markdown ends, and whether it is one.

Delimiters pair up as in JupyterLab: whatever touches them, with braces balanced, and within a
paragraph. Unlike there, the text between two prices is not taken for a formula.
"""

import re
from typing import NamedTuple

OPENING = r"\$\$?|\\\\?[(\[]|\\begin\{[A-Za-z]+\*?\}"
TEX_TOKEN = re.compile(r"\\(?:begin|end)\b|\\.|[{}$]|\n\s*\n")
DEPTH = {"{": 1, r"\begin": 1, "}": -1, r"\end": -1}

COMMAND = re.compile(r"\\[A-Za-z]|[_^]\{")
OPERATOR = re.compile(r"[=<>^_+]")
TWO_WORDS = re.compile(r"[^\W\d_]{2}[,.;:]?\s+\w|\w[,.;:]?\s+[^\W\d_]{2}")
AMOUNT = re.compile(r" ?-?\.?\d")
PRICE_AND_WORDS = re.compile(r" ?\d[\d,.]*k? [^\W\d_]+ \w")


class Formula(NamedTuple):
    tex: str
    is_block: bool
    end: int  # in the text, past its closing delimiter


def formula_at(text: str, start: int, opening: str) -> Formula | None:
    """The one that this opening delimiter starts, if any."""
    inside = start + len(opening)
    closing = opening.replace("(", ")").replace("[", "]").replace("begin", "end")
    stop = _closing_place(text, inside, closing)
    if stop is None:
        return None
    end = stop + len(closing)
    tex = text[start:end] if opening.startswith(r"\begin") else text[inside:stop]
    before, after = text[max(0, start - 2) : start], text[end : end + 3]
    if not _is_formula(opening, tex, before, after):
        return None
    line_start = text.rfind("\n", 0, start) + 1
    if text[line_start:start].lstrip().startswith(">"):  # each line of a quotation starts so
        tex = re.sub(r"\n[ >]*", "\n", tex)
    return Formula(tex=tex, is_block=opening != "$" and "(" not in opening, end=end)


def _closing_place(text: str, inside: int, closing: str) -> int | None:
    """The first outside all braces or, if the braces never close, the first of all."""
    depth, first = 0, None
    for token in TEX_TOKEN.finditer(text, inside):
        if token[0].isspace() and not closing.startswith(r"\end"):
            break
        if text.startswith(closing, token.start()):
            if depth == 0:
                return token.start()
            first = first or token.start()
        depth = max(0, depth + DEPTH.get(token[0], 0))
    return first


def _is_formula(opening: str, tex: str, before: str, after: str) -> bool:
    if not tex.strip():
        return False
    if opening == "$":
        return not _is_between_dollar_signs(tex, before, after)
    if COMMAND.search(tex):
        return True
    # In Markdown, \[0, 1\] and \(see above\) are also ways to type brackets.
    if opening == r"\[":
        return bool(OPERATOR.search(tex))
    if opening == r"\(":
        return not TWO_WORDS.search(tex)
    return True


def _is_between_dollar_signs(text: str, before: str, after: str) -> bool:
    """Whether its two $ are those of prices, units or R's columns, and delimit nothing."""
    if COMMAND.search(text):
        return bool(PRICE_AND_WORDS.match(text) and text[-1].isspace() and after[:1].isdigit())
    if text[0] in ")/,;" or text[-1] == "(" or "`" in text:  # price ($) and rent ($/month)
        return True
    touches_before, touches_after = before[-1:].isalnum(), after[:1].isalnum()
    if text == text.strip() and not touches_before and not touches_after:
        return bool(PRICE_AND_WORDS.match(text)) and not OPERATOR.search(text)  # $5 or 6$
    if TWO_WORDS.search(text) or "\n" in text.strip():
        return True
    if touches_before and touches_after and text[0].isalpha() and text[-1].isalpha():
        return len(text) > 1  # cars$price ~ cars$age
    return _is_between_amounts(text, before, after)


def _is_between_amounts(text: str, before: str, after: str) -> bool:
    """The same for a text of few words, which has a space inside or touches what is outside."""
    next_one_opens = bool(re.match(r"[\w\\]|-\d", after))
    if AMOUNT.match(text) and not text.replace(".", "").isdigit():  # $5-$10, US$ 5 y US$ 10
        return next_one_opens or bool(AMOUNT.match(after))
    if OPERATOR.search(text):
        return False
    follows_amounts = before.rstrip()[-1:].isdigit() and text.rstrip()[-1].isdigit()  # 5$ y 10$
    return follows_amounts or (text[-1].isspace() and next_one_opens)
