"""A three-way merge of one file, line by line."""

import codecs
from collections.abc import Iterator
from difflib import SequenceMatcher

from ...course.bundled import normal

Lines = list[bytes]


def merged(base: bytes, local: bytes, upstream: bytes) -> bytes | None:
    """The local file with what changed from `base` to `upstream`; None on a conflict.

    It keeps the local file's line ends and byte order mark.
    """
    base, plain, upstream = normal(base), normal(local), normal(upstream)
    if upstream in (base, plain):
        return local
    if any(b"\0" in version for version in (base, plain, upstream)):  # it is not text
        return upstream if plain == base else None
    content = _merged_text(base, plain, upstream)
    if content is None:
        return None
    if content == plain:
        return local
    if b"\r\n" in local:
        content = content.replace(b"\n", b"\r\n")
    if local.startswith(codecs.BOM_UTF8):
        content = codecs.BOM_UTF8 + content
    return content


def _merged_text(base: bytes, local: bytes, upstream: bytes) -> bytes | None:
    """Takes each stretch from the side that changed it. None if both did, in different ways."""
    versions = [text.splitlines(keepends=True) for text in (base, local, upstream)]
    lines = []
    for in_base, in_local, in_upstream in _stretches(*versions):
        if in_local == in_base:
            lines += in_upstream
        elif in_upstream in (in_base, in_local):
            lines += in_local
        else:
            return None
    return b"".join(lines)


def _stretches(base: Lines, local: Lines, upstream: Lines) -> Iterator[tuple[Lines, Lines, Lines]]:
    """Cuts the three versions alike: into each line that all have, and what lies between those."""
    in_local, in_upstream = _kept_lines(base, local), _kept_lines(base, upstream)
    base_start = local_start = upstream_start = 0
    for number in sorted(in_local.keys() & in_upstream.keys()):
        local_end, upstream_end = in_local[number], in_upstream[number]
        yield (
            base[base_start:number],
            local[local_start:local_end],
            upstream[upstream_start:upstream_end],
        )
        yield [base[number]], [local[local_end]], [upstream[upstream_end]]
        base_start, local_start, upstream_start = number + 1, local_end + 1, upstream_end + 1
    yield base[base_start:], local[local_start:], upstream[upstream_start:]


def _kept_lines(base: Lines, edited: Lines) -> dict[int, int]:
    """For each line of the base that the edited version still has, its number there."""
    blocks = SequenceMatcher(a=base, b=edited, autojunk=False).get_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}
