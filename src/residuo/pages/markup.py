"""The only place where untrusted text becomes HTML: templates escape everything else."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

# Longer text is shown plain: parsing it would be slow, and would fill the caches.
LONGEST_PARSED, LONGEST_PROSE = 8_000, 20_000
PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\((?:attachment:|picture-)[^)\n]{0,200}\)")
TABLE = re.compile(r"(?m)^ *\|[-:| ]+\| *\n(?: *\|.*\n?)+")
MATHML = """
    math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup mover munder munderover
    mtable mtr mtd mstyle mpadded mphantom
"""
MATH_ATTRIBUTES = {"display", "mathvariant", "stretchy", "accent", "linethickness", "width"}

# Made before any thread can race to compile the lexer's rules.
_LEXER = PythonLexer(stripnl=False)
_FORMATTER = HtmlFormatter(nowrap=True)


def message(text: str) -> Markup:
    """Plain text in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def python(source: str, marked: str | None = None) -> Markup:
    """With a mark on the line whose text is given."""
    html = _highlighted(source) if len(source) <= LONGEST_PARSED else escape(source)
    lines = zip_longest(html.split("\n"), source.split("\n"), fillvalue="")
    return Markup("\n").join(
        Markup("<mark>{}</mark>").format(line) if text.strip() == marked else line
        for line, text in lines
    )


def prose(text: str) -> Markup:
    """Markdown with its formulas, and without raw HTML, links or images."""
    text = PICTURE.sub("", text)  # a page shows them below the text
    if len(text) > LONGEST_PROSE:
        return Markup('<p class="lines">{}</p>').format(text)
    return Markup(_markdown().render(TABLE.sub(_whole_rows, text)))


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
def _highlighted(source: str) -> Markup:
    return Markup(highlight(source, _LEXER, _FORMATTER).rstrip("\n"))


def _formula(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    tex, display = tokens[at].content, "inline" if tokens[at].type == "math_inline" else "block"
    try:
        # Its macros could multiply the text, and it passes on whatever \text{} holds.
        if len(tex) > 2_000 or re.search(r"\\(def|let|(re)?new[a-z]+|Declare)", tex):
            raise ValueError
        mathml = convert(re.sub(r"(?<!\\)%", r"\\%", tex), display=display)
    except Exception:
        return f"<code>{escape(tex)}</code>"
    return nh3.clean(mathml, tags=set(MATHML.split()), attributes={"*": MATH_ATTRIBUTES})


@lru_cache(maxsize=1)
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "breaks": True})
    parser.disable(["link", "image", "autolink", "reference"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    for token in "math_inline", "math_inline_double", "math_block":
        parser.add_render_rule(token, _formula)
    # The parser compiles its rules on first use, which is not safe once threads share it.
    parser.render("*ready*")
    return parser
