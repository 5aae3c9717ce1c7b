"""Weighing what two answers share by how few others have it too."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import chain

REFERENCE = ""  # stands for it among the owners
CROWD = 40  # more than this many with one run is the class's habit, and no ring
CODE_SHARE, PROSE_SHARE = 0.4, 0.6  # of the lighter answer's weight, for two to match
FREE = 10  # runs that two right answers share by chance
EVIDENCE = 40  # for a pair to be listed, in runs that nobody else has
SMALL_CLASS = 30  # a larger one has more pairs to coincide by chance, and needs more
PROSE = 3  # a run of words is worth this many runs of code

Runs = Mapping[str, Set[int]]  # of one exercise, by owner


@dataclass(frozen=True)
class Match:
    owners: tuple[str, str]  # the second may be the reference
    exercises: tuple[str, ...]
    evidence: float


def matches(
    answers: Mapping[str, Runs], models: Mapping[str, Set[int]], written: Set[str]
) -> list[Match]:
    """The strongest first. Each mapping is by exercise."""
    found: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for exercise, runs in answers.items():
        share, worth = (PROSE_SHARE, PROSE) if exercise in written else (CODE_SHARE, 1)
        for owners, shared in _shared(runs, models[exercise], share):
            found[owners][exercise] = shared * worth
    size = max([SMALL_CLASS, *map(len, answers.values())])
    listed = [
        Match(owners, tuple(id for id in own if own[id] > FREE / 2), evidence)
        for owners, own in found.items()
        if (evidence := sum(max(shared - FREE, 0) for shared in own.values()))
        >= EVIDENCE * math.log(size, SMALL_CLASS)
    ]
    return sorted(listed, key=lambda match: (-match.evidence, match.owners))


def _shared(runs: Runs, model: Set[int], share: float) -> Iterator[tuple[tuple[str, str], float]]:
    counts, size = Counter(chain.from_iterable(runs.values())), len(runs)
    rarity = {n: _rarity(n, size) for n in {0, *counts.values()}}
    weight = {owner: sum(rarity[counts[run]] for run in own) for owner, own in runs.items()}
    whole = sum(rarity[counts[run]] for run in model)
    holders: dict[int, list[str]] = defaultdict(list)
    for owner, own in runs.items():
        shared = sum(rarity[counts[run]] for run in own & model)
        if shared and shared >= share * min(weight[owner], whole):
            yield (owner, REFERENCE), shared
        rare = [run for run in own - model if 1 < counts[run] <= CROWD]
        alike: dict[str, float] = defaultdict(float)
        for run in rare:
            for other in holders[run]:
                alike[other] += rarity[counts[run]]
            holders[run].append(owner)
        for other, shared in alike.items():
            if shared and shared >= share * min(weight[owner], weight[other]):
                yield (other, owner), shared


def _rarity(holders: int, size: int) -> float:
    """From 1 for a run that two have, to 0 for one that everybody has."""
    size = max(size, 3)
    return (math.log(size / max(holders, 2)) / math.log(size / 2)) ** 2
