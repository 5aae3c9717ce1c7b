"""The only place where untrusted text becomes HTML: templates escape everything else."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

# Longer text is shown plain: parsing it would be slow, and would fill the caches.
LONGEST_PARSED = 8_000

# Made before any thread can race to compile the lexer's rules.
_LEXER = PythonLexer()
_FORMATTER = HtmlFormatter(nowrap=True)


def message(text: str) -> Markup:
    """Plain text in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def python(source: str) -> Markup:
    return _highlighted(source) if len(source) <= LONGEST_PARSED else escape(source)


def prose(text: str) -> Markup:
    """Markdown without raw HTML, links or images."""
    if len(text) > LONGEST_PARSED:
        return Markup('<p class="lines">{}</p>').format(text)
    return Markup(_markdown().render(text))


@lru_cache(maxsize=1024)
def _highlighted(source: str) -> Markup:
    return Markup(highlight(source, _LEXER, _FORMATTER).rstrip("\n"))


@lru_cache(maxsize=1)
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "breaks": True})
    parser.disable(["link", "image", "autolink", "reference"])
    # The parser compiles its rules on first use, which is not safe once threads share it.
    parser.render("*ready*")
    return parser
