"""Making zip files. The same files always give the same bytes."""

import io
import shutil
import zipfile
from collections.abc import Mapping
from typing import BinaryIO

from .contents import Content, open_content


def zipped(files: Mapping[str, Content]) -> bytes:
    buffer = io.BytesIO()
    write_zip(buffer, files)
    return buffer.getvalue()


def write_zip(target: BinaryIO, files: Mapping[str, Content]) -> None:
    """A large file is packed in pieces, and quickly rather than tightly."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            if isinstance(content, bytes):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
            else:
                with open_content(content) as source, archive.open(name, "w") as member:
                    shutil.copyfileobj(source, member)
            archive.getinfo(name).external_attr = 0o644 << 16
