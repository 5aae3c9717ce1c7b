"""How a Markdown text refers to its pictures.

A pasted picture is kept apart from the text, as a data URL. The text calls it by a name made from
its content, because Jupyter may give the attachments of different cells the same name.
"""

import html
import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

ATTACHMENT = "attachment:"
REFERENCE = re.compile(
    r"!\[(?P<alt>(?:[^\[\]\n]|\[[^\[\]\n]*\]){0,500})\]\((?P<target>(?:[^()\n]|\([^()\n]*\))*)\)"
    r"|<(?i:img)\s[^<>]*>(?:</img>)?"
)
TITLE = re.compile(r"""\s("[^"]*"|'[^']*')$""")
HTML_ATTRIBUTE = re.compile(r"""\s(\w+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")


class Reference(NamedTuple):
    address: str
    description: str


def picture_name(url: str) -> str:
    return f"picture-{zlib.crc32(url.encode()):x}"


def reference_in(found: re.Match[str]) -> Reference:
    """From a match of `REFERENCE`, in Markdown's form or in HTML's."""
    if found["target"] is not None:
        address = TITLE.sub("", found["target"].strip()).strip().strip("<>")
        return Reference(address=address, description=found["alt"])
    values = {name.lower(): value for name, value in HTML_ATTRIBUTE.findall(found[0])}
    address, description = (values.get(name, "").strip("\"'") for name in ("src", "alt"))
    return Reference(address=address, description=html.unescape(description))


def with_attachments_named(text: str, names: Mapping[str, str]) -> str:
    """One cell's text, with each attachment's `picture_name`, or only its file's if it is gone."""

    def renamed(found: re.Match[str]) -> str:
        address = reference_in(found).address
        if not address.startswith(ATTACHMENT):
            return found[0]
        file = address.removeprefix(ATTACHMENT)
        name = names.get(file) or names.get(unquote(html.unescape(file)), file)
        return found[0].replace(address, name)

    return REFERENCE.sub(renamed, text)
