"""Writing files so that a crash or a full disk leaves the earlier version whole."""

import os
import shutil
import uuid
from pathlib import Path

from .contents import Content, open_content


def write_atomically(path: Path, content: Content | str, durable: bool = False) -> None:
    """`durable` waits for the disk, for a file that is about to be the only copy."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    if isinstance(content, str):
        content = content.encode(errors="replace")
    try:
        with open_content(content) as source, draft.open("wb") as file:
            shutil.copyfileobj(source, file)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
        if durable and os.name == "posix":
            for folder in path.parents[:2]:
                os.fsync(handle := os.open(folder, os.O_RDONLY))  # its name must last too
                os.close(handle)
    finally:
        draft.unlink(missing_ok=True)
