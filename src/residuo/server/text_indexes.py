"""The site's comparisons of written answers, kept between requests."""

from collections import defaultdict
from collections.abc import Iterable

from ..marking.answers import Answer
from ..marking.suggestions import TextIndex, WrittenAnswers, comparable_texts
from .grade_cache import GradeCache
from .section_grades import whole_class

KEPT = 4  # questions
CHEAP = 200  # texts, up to which every new one has them all compared again
NEW_SHARE = 0.05  # of the texts, which in a larger class may be new before that happens


class TextIndexes:
    """Use it only while holding `CourseState`."""

    def __init__(self) -> None:
        self._indexes: dict[tuple[str, str], TextIndex] = {}  # the last one used is last
        self._unticked: dict[tuple[str, str], set[str]] = defaultdict(set)

    def written_answers(self, grade_cache: GradeCache, exercise: str) -> WrittenAnswers:
        answers = grade_cache.answers(exercise).values()
        texts = comparable_texts(whole_class(grade_cache).answers(exercise).values())
        model_answer = grade_cache.records.guide(exercise).model
        index = self._indexes.pop((grade_cache.name, exercise), None)
        if not index or index.model_answer != model_answer or _is_outdated(index, texts):
            index = TextIndex(texts, model_answer)
        self._indexes[grade_cache.name, exercise] = index
        if len(self._indexes) > KEPT:
            del self._indexes[next(iter(self._indexes))]
        return WrittenAnswers(answers, index, self._unticked[grade_cache.name, exercise])

    def note_unticked(self, name: str, exercise: str, answers: Iterable[Answer]) -> None:
        """A grader has taken these out of a group, so they are not ticked a second time."""
        self._unticked[name, exercise].update(answer.text for answer in answers)


def _is_outdated(index: TextIndex, texts: set[str]) -> bool:
    allowed = 0 if len(texts) <= CHEAP else NEW_SHARE * len(texts)
    return len(texts - index.numbers.keys()) > allowed
