"""Fills a page's template, with its style sheet inside and everything else forbidden."""

from base64 import b64encode
from functools import cache, lru_cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from . import markup
from .wording import Wording


def render(page: str, language: str, **content: object) -> str:
    html = _template(page, language).render(content)
    # A notebook can hold lone surrogates, which could not be written to a file.
    return html.encode(errors="replace").decode()


@cache
def design_digest() -> str:
    """Of the code, templates, styles and phrases from which pages are made."""
    parts = sorted(file for file in Path(__file__).parent.rglob("*.*") if file.suffix != ".pyc")
    return sha256(b"".join(file.read_bytes() for file in parts if file.is_file())).hexdigest()


@cache
def _template(page: str, language: str) -> Template:
    wording = Wording(language)
    folder = files(__package__) / "styles"
    style = "".join((folder / f"{name}.css").read_text("utf-8") for name in ("base", page))
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        language=language,
        say=lru_cache(maxsize=1024)(wording.say),
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),
    )
    environment.filters.update(
        number=lru_cache(maxsize=1024)(wording.number),
        percent=wording.percent,
        moment=wording.moment,
        message=markup.message,
        python=markup.python,
        prose=markup.prose,
    )
    return environment.get_template(f"{page}.html")
