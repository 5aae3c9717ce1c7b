"""The only place where untrusted text becomes HTML: templates escape everything else."""

import logging
import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

import nh3
from markdown_it import MarkdownIt
from markdown_it.ruler import StateBase
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from .time_budget import Deadline, current_budget

# Longer text is shown plain: parsing it would be slow, and would fill the caches.
LONGEST_PARSED, LONGEST_PROSE = 8_000, 20_000
LONGEST_FORMULA = 2_000
PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\((?:attachment:|picture-)[^)\n]{0,200}\)")
TABLE = re.compile(r"(?m)^ *\|[-:| ]+\| *\n(?: *\|.*\n?)+")
MATHML = """
    math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup mover munder munderover
    mtable mtr mtd mstyle mpadded mphantom
"""
MATH_ATTRIBUTES = {
    "display",
    "mathvariant",
    "stretchy",
    "accent",
    "linethickness",
    "width",
    "columnalign",
}

PLAIN_TAG = re.compile(r"(?i)</?(b|i|u|em|strong|sub|sup|br) ?/?>")
# The converter knows these under another name, or not at all.
ALIGNED = re.compile(r"\\(begin|end)\{(align|aligned|eqnarray|split|gather|gathered|multline)\*?\}")
EQUATION = re.compile(r"\\(begin|end)\{equation\*?\}|\\(label|tag)\{[^}]*\}|\\nonumber")
MACRO = re.compile(r"\\(def|let|(re)?new[a-z]+|Declare)")  # one could multiply the text

_BALANCER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(MATHML.split()), attributes={"*": {*MATH_ATTRIBUTES, "start"}}
)
_MATH_CLEANER = nh3.Cleaner(tags=set(MATHML.split()), attributes={"*": MATH_ATTRIBUTES})
# Made before any thread can race to compile the lexer's rules.
_LEXER = PythonLexer(stripnl=False)
_FORMATTER = HtmlFormatter(nowrap=True)


def message(text: str) -> Markup:
    """Plain text in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def python(source: str, marked: str | None = None) -> Markup:
    """Highlighted code, with a mark on the line whose text is given."""
    html = current_budget().format(format_code, source) if len(source) <= LONGEST_PARSED else None
    html = html or str(escape(source))
    if marked is None:
        return Markup(html)
    pairs = zip_longest(html.split("\n"), source.split("\n"), fillvalue="")
    lines = [f"<mark>{line}</mark>" if text.strip() == marked else line for line, text in pairs]
    return Markup("\n".join(lines))


def prose(text: str) -> Markup:
    """Markdown with its formulas, and with no link, image or HTML but for plain emphasis.

    A text that is too long, or for which the page has no time left, is shown as it was typed.
    """
    html = current_budget().format(format_prose, text) if len(text) <= LONGEST_PROSE else None
    if html is None:
        return Markup('<p class="lines">{}</p>').format(text)
    return Markup(html)


def format_code(source: str, _: Deadline) -> str:
    """The costly part of `python`. Its size limit keeps it short, so it needs no deadline."""
    return _highlighted(source)


def format_prose(text: str, deadline: Deadline) -> str:
    """The costly part of `prose`."""
    text = PICTURE.sub("", text)  # a page shows them below the text
    html = _markdown().render(TABLE.sub(_whole_rows, text), {"deadline": deadline})
    return str(_BALANCER.clean(html) if PLAIN_TAG.search(text) else html)


def _whole_rows(table: re.Match[str]) -> str:
    """Markdown drops the cells past the last column, as in a row that mentions P>|t|."""
    rule, *rows = table[0].split("\n")
    last = rule.count("|") - 1
    cells = (re.split(r"(?<!\\)\|", row.rstrip().removesuffix("|")) for row in rows)
    whole = (
        "|".join([*row[:last], "\\|".join(row[last:])]) if row[last:] else "|".join(row)
        for row in cells
    )
    return "\n".join([rule, *whole])


@lru_cache(maxsize=1024)
def _highlighted(source: str) -> str:
    return str(highlight(source, _LEXER, _FORMATTER).rstrip("\n"))


def _formula(
    _renderer: object,
    tokens: Sequence[Token],
    at: int,
    _options: object,
    env: Mapping[str, Deadline],
) -> str:
    """The render rule for every kind of formula."""
    env["deadline"].check()
    tex = tokens[at].content
    if len(tex) > LONGEST_FORMULA or MACRO.search(tex):
        return _as_code(tex)
    return _mathml(tex, "inline" if tokens[at].type == "math_inline" else "block")


@lru_cache(maxsize=1024)
def _mathml(tex: str, display: str) -> str:
    """A formula as MathML, or as code if the converter cannot read it."""
    from latex2mathml.converter import convert

    known = ALIGNED.sub(r"\\\1{align*}", EQUATION.sub("", tex))
    try:
        mathml = convert(re.sub(r"(?<!\\)%", r"\\%", known), display=display)
    except Exception as error:
        logging.getLogger("residuo").debug("A formula is shown as code: %r", error)
        return _as_code(tex)
    return _MATH_CLEANER.clean(mathml)  # the converter passes on whatever \text{} holds


def _as_code(tex: str) -> str:
    return f"<code>{escape(tex)}</code>"


def _check_time(state: StateBase, *_: object) -> bool:
    """A parsing rule that matches nothing. It is tried at every step, to end a slow parse."""
    state.env["deadline"].check()
    return False


def _tag(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    text = tokens[at].content
    return text if PLAIN_TAG.fullmatch(text) else str(escape(text))


@lru_cache(maxsize=1)
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": True, "breaks": True})
    parser.disable(["link", "image", "autolink", "reference", "html_block"])
    parser.add_render_rule("html_inline", _tag)
    parser.use(amsmath_plugin)
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    for token in "math_inline", "math_inline_double", "math_block", "amsmath":
        parser.add_render_rule(token, _formula)
    scanning_rules = ["paragraph", "blockquote", "list"]  # they look ahead over many lines
    parser.block.ruler.before("table", "time", _check_time, {"alt": scanning_rules})
    parser.inline.ruler.before("text", "time", _check_time)
    # The parser compiles its rules on first use, which is not safe once threads share it.
    parser.render("*ready*", {"deadline": Deadline(math.inf)})
    return parser
