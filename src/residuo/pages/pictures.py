"""A student's text with each picture where it was put. No address in it is ever requested."""

import html
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from markupsafe import Markup

from ..judge.pictures import ATTACHMENT, REFERENCE, Reference, picture_name, reference_in
from .markup import PICTURE_PLACE, prose

MOST_SHOWINGS = 3  # of one picture, since each adds its whole size to the page


class Picture(NamedTuple):
    """One place for a picture. Without a `url`, `note` is the key of the text that says why."""

    description: str
    url: str = ""
    note: str = ""


class Illustrated(NamedTuple):
    pieces: list[Markup | Picture]  # one after another, they make the text's HTML
    unplaced: list[Picture]  # those that the text does not mention


def illustrated(text: str, pictures: Sequence[str]) -> Illustrated:
    """`pictures` are data URLs, which the text calls by their `picture_name`."""
    parts = PICTURE_PLACE.split(str(prose(text)))
    references = [_reference(typed) for typed in parts[1::2]]
    urls = {picture_name(url): url for url in pictures}
    addresses = {reference.address for reference in references}
    unplaced = [url for name, url in urls.items() if name not in addresses]
    # An earlier release's result does not say which attachment is which.
    attachments = [address for address in addresses if address.startswith(ATTACHMENT)]
    if len(attachments) == len(unplaced) == 1:
        urls[attachments[0]] = unplaced.pop()

    pieces: list[Markup | Picture] = [Markup(parts[0])]
    showings: Counter[str] = Counter()
    for reference, following in zip(references, parts[2::2], strict=True):
        showings[reference.address] += 1
        picture = _picture(reference, urls, showings[reference.address], bool(unplaced))
        pieces += [picture, Markup(following)]
    return Illustrated(pieces=pieces, unplaced=[Picture("", url=url) for url in unplaced])


def _reference(escaped: str) -> Reference:
    typed = html.unescape(escaped)
    found = REFERENCE.match(typed)
    return reference_in(found) if found else Reference(address=typed, description="")


def _picture(
    reference: Reference, urls: Mapping[str, str], showing: int, has_unplaced: bool
) -> Picture:
    address, description = reference
    if address in urls and showing <= MOST_SHOWINGS:
        return Picture(description, url=urls[address])
    if address in urls:
        return Picture(description, note="picture.above")
    file = unquote(address.removeprefix(ATTACHMENT))
    if description not in file:
        file = f"{description} ({file})"
    is_below = has_unplaced and address.startswith(ATTACHMENT)
    return Picture(file, note="picture.below" if is_below else "picture.missing")
