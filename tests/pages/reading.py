"""What a reader sees of a page."""

import re
from html import unescape


def text(html):
    body = html.partition("<body>")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", "", body)).split())
