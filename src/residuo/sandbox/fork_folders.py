"""Where the forks of a prefix have their folders, which both sides know."""

from pathlib import Path

OWN_FOLDER_HANDLE = 255  # each fork keeps its own folder open under this number


def forks_folder(scratch: Path) -> Path:
    """It holds each fork's copy of `scratch`, the folder of the prefix."""
    return scratch.with_suffix(".forks")
