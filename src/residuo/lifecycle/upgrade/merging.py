"""Merging one file's versions."""

import codecs

from merge3 import Merge3

from ...course.bundled import normal


def merged(base: bytes, hers: bytes, ours: bytes) -> bytes | None:
    """Her file with what changed from `base` to `ours`, and her line ends. None on a conflict."""
    base, plain, ours = versions = normal(base), normal(hers), normal(ours)
    if ours in (base, plain):
        return hers
    if any(b"\0" in each for each in versions):
        return ours if plain == base else None
    if plain != base:
        merge = Merge3(*(each.splitlines(keepends=True) for each in versions))  # type: ignore[arg-type]
        if any(region[0] == "conflict" for region in merge.merge_regions()):
            return None
        ours = b"".join(merge.merge_lines())
    if ours == plain:
        return hers
    mark = codecs.BOM_UTF8 * hers.startswith(codecs.BOM_UTF8)
    return mark + (ours.replace(b"\n", b"\r\n") if b"\r\n" in hers else ours)
