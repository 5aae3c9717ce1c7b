"""What pages are made from, without the libraries that make them."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from .. import messages


@cache
def design_digest() -> str:
    """Of the code, templates, styles and phrases from which pages are made."""
    folders = Path(__file__).parent, Path(messages.__path__[0])
    parts = sorted(f for folder in folders for f in folder.rglob("*.*") if f.suffix != ".pyc")
    return sha256(b"".join(file.read_bytes() for file in parts if file.is_file())).hexdigest()
