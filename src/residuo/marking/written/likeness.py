"""How alike the answers to one question are."""

import re
import unicodedata
from collections.abc import Collection, Sequence

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

WORD = re.compile(r"\d+(?:[.,]\d+)*|\w+|[<>=≤≥≠+−-]")


class Likeness:
    """The likeness of one question's distinct answers, each known by its index."""

    def __init__(self, texts: Sequence[str], model_answer: str = "") -> None:
        self.wordings = [_wording(text) for text in texts]
        hasher = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 4), alternate_sign=False)
        counts = hasher.transform([*self.wordings, _wording(model_answer)])
        self._vectors = TfidfTransformer().fit_transform(counts)[:-1]
        self.order: list[int] = sorted(range(len(texts)), key=self.wordings.__getitem__)

    def nearest(self, answer: int, among: Collection[int], count: int) -> list[int]:
        """The `count` other answers of `among` that are most like this one, the closest first."""
        others = sorted(set(among) - {answer})
        alike = (self._vectors @ self._vectors[answer].T).toarray().ravel()[others]
        return [others[place] for place in np.argsort(-alike, kind="stable")[:count]]

    def near_identical_pairs(self) -> list[tuple[int, int]]:
        """Pairs of answers that differ only in how they are typed."""
        first: dict[str, int] = {}
        pairs = [(first.setdefault(text, at), at) for at, text in enumerate(self.wordings)]
        return [(one, other) for one, other in pairs if one != other]


def _wording(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join(WORD.findall(re.sub("[\u0300-\u0337]", "", letters)))
