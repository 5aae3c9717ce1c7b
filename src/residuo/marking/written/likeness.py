"""How alike the answers to one question are, by the runs of letters that they share."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from .turning_words import turn_of
from .wording import SHORT, AnswerWords, words_of

LONGEST_READ = 3000  # characters of an answer that are compared
OUTLINED = 300  # words, whose first letters are a quick test of near-identity
RUN_LENGTHS = (3, 5)
BUCKETS = 2**20  # runs of letters are hashed to this many numbers
MOST_RUNS = 4096  # only the commonest runs count as shared, which bounds time and memory
COMMONNESS_POWER = 0.2  # what many students write says more about a score than what one does
MODEL_ANSWER_WEIGHT = 3
SAME_TURNS = 0.2  # is shared by short answers with the same negations, directions and numbers
MOST_PAIRS_EACH = 20


class Likeness:
    """The likeness of one question's distinct answers, each known by its index.

    It knows no scores, so it holds for as long as the answers do.
    """

    def __init__(self, texts: Sequence[str], model_answer: str = "") -> None:
        self._wordings = [AnswerWords(text) for text in texts]
        self._is_cut = [len(text) > LONGEST_READ for text in texts]
        self._outlines = []  # near-identical answers have the same outline
        runs = []
        by_turns = defaultdict(list)
        for answer, text in enumerate(texts):
            words = words_of(text[:LONGEST_READ])
            self._outlines.append(" ".join([word[:2] for word in words[:OUTLINED]]))
            runs.append(_runs(words))
            if len(words) <= SHORT:
                by_turns[frozenset(filter(None, map(turn_of, words)))].append(answer)
        commonness = np.zeros(BUCKETS, dtype=np.float32)
        for own in runs:
            commonness[own] += 1 / len(runs)

        # How much each two answers share. An average answer shares 1 with itself.
        self.shared = _shared(runs, commonness)
        for answers in by_turns.values():
            self.shared[np.ix_(answers, answers)] += SAME_TURNS
        # How much of the class's and the teacher's wording each has, in standard deviations.
        self.fullness = _fullness(runs, commonness, _runs(words_of(model_answer)))
        self._sizes = np.sqrt(self.shared.diagonal())
        self.order = self._chain()

    def to(self, answer: int) -> np.ndarray:
        """Every answer's likeness to this one, from 0 to 1."""
        return self.shared[answer] / (self._sizes * self._sizes[answer])

    def nearest(self, answer: int, among: Collection[int], count: int) -> list[int]:
        """The `count` other answers of `among` that are most like this one, the closest first."""
        others = sorted(set(among) - {answer})
        closest = np.argsort(-self.to(answer)[others], kind="stable")
        return [others[place] for place in closest[:count]]

    def are_near_identical(self, one: int, other: int) -> bool:
        """Whether two answers differ only in how they are typed."""
        if self._outlines[one] != self._outlines[other]:
            return False
        return self._wordings[one].is_near_identical(self._wordings[other])

    def may_mislead(self, one: int, other: int) -> bool:
        """Whether two answers may differ in something decisive that their likeness misses."""
        if self._is_cut[one] or self._is_cut[other]:
            return not self.are_near_identical(one, other)
        return self._wordings[one].may_contradict(self._wordings[other])

    def near_identical_pairs(self) -> list[tuple[int, int]]:
        """Pairs of answers that differ only in how they are typed, the lower index first."""
        pairs = []
        seen: dict[str, list[int]] = defaultdict(list)
        for answer in self.order:
            alike = seen[self._outlines[answer]]
            for other in alike[-MOST_PAIRS_EACH:]:
                if self.are_near_identical(answer, other):
                    pairs.append((min(answer, other), max(answer, other)))
            alike.append(answer)
        return sorted(pairs)

    def _chain(self) -> list[int]:
        """All answers, from the fullest, each followed by the most like it of those left."""
        order = []
        is_left = np.ones(len(self.fullness), dtype=bool)
        appeal = self.fullness
        while is_left.any():
            answer = int(np.where(is_left, appeal, -np.inf).argmax())
            order.append(answer)
            is_left[answer] = False
            appeal = self.to(answer)
        return order


def _runs(words: Sequence[str]) -> np.ndarray:
    """The distinct runs of letters in a text, each as a number below `BUCKETS`."""
    text = f" {' '.join(words)} ".ljust(max(RUN_LENGTHS))
    letters = np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32)
    hashes = np.zeros_like(letters)
    runs = []
    for length in range(1, max(RUN_LENGTHS) + 1):
        # Knuth's multiplicative hash, of the run of this length that starts at each letter.
        last_letters = letters[length - 1 :]
        hashes = (hashes[: len(last_letters)] + last_letters) * np.uint32(2654435761)
        if length in RUN_LENGTHS:
            runs.append(hashes // (2**32 // BUCKETS))
    return np.unique(np.concatenate(runs))


def _shared(runs: Sequence[np.ndarray], commonness: np.ndarray) -> np.ndarray:
    """The weight of the runs that each two answers share: a kernel, in the statistical sense."""
    used = np.flatnonzero(commonness)
    commonest = used[np.argsort(-commonness[used], kind="stable")[:MOST_RUNS]]
    column = np.full(BUCKETS, -1)
    column[commonest] = range(len(commonest))
    table = np.zeros((len(runs), len(commonest)), dtype=np.float32)
    sizes = np.zeros(len(runs))
    for answer, own in enumerate(runs):
        weights = commonness[own] ** COMMONNESS_POWER
        columns = column[own]
        table[answer, columns[columns >= 0]] = weights[columns >= 0]
        sizes[answer] = weights @ weights
    shared = table @ table.T
    np.fill_diagonal(shared, sizes)
    if runs:
        shared /= sizes.mean()
    return shared


def _fullness(runs: Sequence[np.ndarray], commonness: np.ndarray, model: np.ndarray) -> np.ndarray:
    worth = commonness.copy()
    worth[model] *= MODEL_ANSWER_WEIGHT
    fullness = np.sqrt([float(worth[own].sum()) for own in runs])
    if len(set(fullness)) < 2:
        return np.zeros(len(runs))
    return np.clip((fullness - fullness.mean()) / fullness.std(), -3, 3)
