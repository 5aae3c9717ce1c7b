"""The few words by which one answer differs from a near copy, which a quick reader would miss."""

from difflib import SequenceMatcher
from typing import NamedTuple

MOST_WORDS, MOST_EDITS = 300, 5
LEAST_IN_COMMON = 0.65


class WordEdit(NamedTuple):
    removed: str
    added: str


def word_edits(one: str, other: str) -> list[WordEdit]:
    """What turns one text into the other; nothing unless a few edits do."""
    before, after = one.split(), other.split()
    if max(len(before), len(after)) > MOST_WORDS:
        return []
    matcher = SequenceMatcher(a=before, b=after, autojunk=False)
    if matcher.quick_ratio() < LEAST_IN_COMMON or matcher.ratio() < LEAST_IN_COMMON:
        return []
    edits = [
        WordEdit(removed=" ".join(before[start:end]), added=" ".join(after[new_start:new_end]))
        for kind, start, end, new_start, new_end in matcher.get_opcodes()
        if kind != "equal"
    ]
    return edits if len(edits) <= MOST_EDITS else []
