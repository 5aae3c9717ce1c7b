"""A TeX formula as MathML that Chromium and Firefox both lay out, with nothing left out."""

import html
import logging
import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

LONGEST = 2_000
TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "msqrt"),
    *("mfrac", "mroot", "msub", "msup", "msubsup", "mover", "munder", "munderover"),
    *("mtable", "mtr", "mtd"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "linethickness", "width", "columnalign"),
    *("stretchy", "accent", "movablelimits", "minsize", "maxsize", "form"),
    *("notation", "columnlines", "rowlines"),
}
CHILDREN = {"msubsup": 3, "munderover": 3} | dict.fromkeys(
    ("mfrac", "mroot", "msub", "msup", "mover", "munder"), 2
)
UNDER_AND_OVER = {"msub": "munder", "msubsup": "munderover"}
TAKES_LIMITS = {"∑", "∏", "⋃", "⋂", "lim", "max", "min", "sup", "inf"}
ACCENTS = set("^~¯―˙¨→")
BEFORE_A_SIGN = set("([,=<>≤≥≈≠")

MACRO = re.compile(r"\\(def|let|(re)?new(command|environment)|Declare)")  # could multiply the text
# What the converter knows under another name, or not at all.
REWRITINGS = {
    r"\\(begin|end)\{(align|aligned|split)\*?\}": r"\\\1{align*}",
    r"\\begin\{(gather|gathered|multline)\*?\}": r"\\begin{array}{c}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\end\{(eqnarray|gather|gathered|multline)\*?\}": r"\\end{array}",
    r"\\(begin|end)\{equation\*?\}|\\label\{[^}]*\}|\\nonumber|\\notag": "",
    r"\\tag\{([^}]*)\}": r"\\qquad\\text{(\1)}",
    r"(?<!\\)%": r"\\%",  # a percentage, more often than a comment
}
# The parts of a formula that say how it is drawn, and are not drawn themselves.
INSTRUCTION = re.compile(
    r"\\begin\{array\}\s*\{[^}]*\}|\\(begin|end|color|textcolor|hspace)\s*\{[^}]*\}"
    r"|\\\\(\[[\d.]+\w\w\])?|\\[A-Za-z]+"
)


@lru_cache(maxsize=1024)
def mathml(tex: str, is_block: bool) -> str | None:
    """None if it cannot be drawn whole."""
    from latex2mathml.converter import convert_to_element

    if len(tex) > LONGEST or MACRO.search(tex):
        return None
    for pattern, replacement in REWRITINGS.items():
        tex = re.sub(pattern, replacement, tex)
    display = "block" if is_block else "inline"
    try:
        formula = convert_to_element(tex, display=display)
        if formula.find("mrow/mspace[@linebreak]") is not None:
            lines = rf"\begin{{array}}{{l}}{tex}\end{{array}}"  # browsers ignore a bare \\
            formula = convert_to_element(lines, display=display)
        for element in reversed(list(formula.iter())):  # each after its children
            _clean(element)
            _set_like_tex(element)
        markup = tostring(formula, encoding="unicode")
    except Exception as error:
        logging.getLogger("residuo").debug("A formula is shown as it was typed: %r", error)
        return None
    lost = _letters(INSTRUCTION.sub("", tex)) - _letters("".join(formula.itertext()))
    return None if lost else markup


def _letters(text: str) -> Counter[str]:
    """And digits, whatever their typeface."""
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKD", text)))


def _clean(element: Element) -> None:
    """Leaves only what is harmless and what browsers draw."""
    if len(element) != CHILDREN.get(element.tag, len(element)):
        raise ValueError(f"{element.tag} has {len(element)} parts")
    if element.tag not in TAGS:
        element.tag = "mrow"
    element.attrib = {name: value for name, value in element.items() if name in ATTRIBUTES}
    # The converter writes symbols as entities, and leaves the backslash of \text{95\%}.
    element.text = re.sub(r"\\([%$&#_])", r"\1", html.unescape(element.text or ""))


def _set_like_tex(element: Element) -> None:
    """Places limits, accents and signs, which the converter leaves to the browser's defaults."""
    if element.tag in UNDER_AND_OVER and element[0].text in TAKES_LIMITS:
        element.tag, element[0].tag = UNDER_AND_OVER[element.tag], "mo"
        element[0].set("movablelimits", "true")
    elif element.tag == "mover" and element[1].text in ACCENTS:
        element.set("accent", "true")
    elif element.tag == "mi" and element.text in (":", "~", "∼"):
        element.tag = "mo"
    for left, right in pairwise(element):
        if right.text == "−" and left.tag == "mo" and left.text in BEFORE_A_SIGN:
            right.set("form", "prefix")
