"""How much of grading real written answers is spared: python -m benchmarks.written_answers FILE

FILE is a JSON list of questions: {"question", "model_answer", "answers": [{"text", "score"}]}.
The answers go into a course, and a simulated grader gives each its recorded score.
"""

import json
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import typer
from bs4 import BeautifulSoup
from flask.testing import FlaskClient

from residuo.atomic import write_atomically
from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes
from residuo.course.folder import Course
from residuo.course.notebooks import notebook
from residuo.server import links
from residuo.server.service import open_service
from residuo.web.address import Address
from residuo.web.app import create_app

from .measure import JOBS, run

NAME, POINTS = "essays", 100
SCORED = 30  # answers to each question, from which the others' scores are suggested
SETTINGS = 'c = get_config()\nc.Residuo.language = "en"\nc.Residuo.seed = 1\n'


@dataclass(frozen=True)
class Question:
    id: str
    model_answer: str
    texts: dict[str, str]  # by student
    points: dict[str, float]


def read_questions(file: Path) -> list[Question]:
    """The best score that a question was given counts as full marks."""
    questions = []
    for number, entry in enumerate(json.loads(file.read_text("utf-8")), 1):
        answers = {f"student-{n:04}": answer for n, answer in enumerate(entry["answers"], 1)}
        best = max(answer["score"] for answer in answers.values()) or 1
        questions.append(
            Question(
                id=f"q{number}",
                model_answer=entry["model_answer"],
                texts={id: answer["text"] for id, answer in answers.items()},
                points={id: round(POINTS * a["score"] / best, 2) for id, a in answers.items()},
            )
        )
    return questions


def make_course(folder: Path, questions: list[Question]) -> None:
    """One assignment holds all the questions, and is submitted and graded as any other is."""
    handout = [f'## {q.id}\n\n```python exercise="{q.id}"\n```\n' for q in questions]
    grader = [
        f"{q.id} = written({q.id!r}, points={POINTS}, en={q.model_answer!r})" for q in questions
    ]
    students = sorted({student for question in questions for student in question.texts})
    files = {
        "nbgrader_config.py": [SETTINGS],
        "roster.csv": ["student", *students],
        f"assignments/{NAME}.md": ["# Essays\n", *handout],
        f"graders/{NAME}.py": ["from residuo.authoring import written", *grader],
    }
    for name, lines in files.items():
        write_atomically(folder / name, "\n".join(lines))
    course = Course.open(folder)
    assignment = load_assignment(course, NAME)
    for student in students:
        work = notebook(assignment, {q.id: q.texts.get(student, "") for q in questions})
        write_atomically(course.work("submitted", student, NAME) / f"{NAME}.ipynb", as_bytes(work))
    run(folder, "residuo", "grade", NAME)


def suggest(
    folder: Path, questions: list[Question], choose: Callable[[list[str]], list[str]]
) -> Counter[str]:
    """Scores the chosen students in a copy of the course, and counts how the rest are suggested."""
    rows = [f"{id},{q.id},{q.points[id]}" for q in questions for id in choose(list(q.points))]
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch) / "course")
        write_atomically(copy / "scores.csv", "\n".join(["student,exercise,score", *rows]))
        run(copy, "residuo", "score", NAME, "--from", "scores.csv")
        suggestions = json.loads(run(copy, "residuo", "suggest", NAME, "--json").output)
    points = {question.id: question.points for question in questions}
    counts: Counter[str] = Counter()
    for each in suggestions:
        is_exact = each["score"] == points[each["exercise"]][each["student"]]
        is_confident = each["confident"]
        counts.update(
            answers=1, exact=is_exact, confident=is_confident, both=is_exact and is_confident
        )
    return counts


def replay(browser: FlaskClient, exercise: str, points: Mapping[str, float]) -> Counter[str]:
    """Grades a question on the site's pages, putting every tick right before each save.

    `points` has the answers that wait, by their tokens. Identical ones get the first one's score.
    """
    counts: Counter[str] = Counter(answers=len(points))
    waiting = set(points)
    address = f"/assignments/{NAME}/mark?exercise={exercise}"
    while waiting:
        page = BeautifulSoup(browser.get(address, follow_redirects=True).data, "html.parser")
        [form] = page.select("form#mark")
        fields = {str(each["name"]): str(each["value"]) for each in form.select("[type=hidden]")}
        score = points[_tokens(fields["version"])[0]]
        similar = []
        for tick in page.select("[name=similar]"):
            versions, is_ticked = str(tick["value"]), tick.has_attr("checked")
            if tick.has_attr("data-predicted") and score != float(fields["suggested"]):
                is_ticked = False  # as the page's script does
            deserves_it = points[_tokens(versions)[0]] == score
            counts.update(
                read=1,
                offered=is_ticked,
                unticked=is_ticked and not deserves_it,
                ticked=deserves_it and not is_ticked,
            )
            if deserves_it:
                similar.append(versions)
        reply = browser.post(
            str(form["action"]),
            data={**fields, "score": score, "similar": similar},
            headers={"X-Requested-With": "fetch"},
        )
        assert reply.json and reply.status_code == 200, reply.text
        address = reply.json["location"]
        waiting -= set(_tokens(" ".join([fields["version"], *similar])))
        counts.update(saves=1, read=1)
    return counts


def _tokens(versions: str) -> list[str]:
    return [version.partition(".")[0] for version in versions.split()]


def report_decisions(folder: Path, questions: list[Question]) -> None:
    print("For each 100 answers:")
    total: Counter[str] = Counter()
    with open_service(folder, JOBS) as service:
        browser = create_app(service, Address()).test_client()
        with service.course_state as course_state:
            link = links.teachers_link(course_state.term.store)
            [grade_cache] = course_state.grade_caches()
            answers = {q.id: list(grade_cache.answers(q.id).values()) for q in questions}
        browser.get(f"/join/{link.rpartition('/')[2]}")
        for question in questions:
            waiting = [answer for answer in answers[question.id] if answer.waits]
            points = {a.token: question.points[a.student_grade.shown_id] for a in waiting}
            counts = replay(browser, question.id, points)
            counts.update(distinct=len({answer.content for answer in waiting}))
            print(f"{question.id:>4}: {_decisions(counts)}", flush=True)
            total += counts
    print(f" all: {_decisions(total)}")


def _decisions(counts: Counter[str]) -> str:
    rate = Counter({name: 100 * count / counts["answers"] for name, count in counts.items()})
    decisions = rate["saves"] + rate["unticked"] + rate["ticked"]
    return (
        f"{rate['distinct']:.1f} distinct, {decisions:.1f} decisions ({rate['saves']:.1f} saves, "
        f"{rate['ticked']:.1f} ticks, {rate['unticked']:.1f} unticks), {rate['read']:.0f} read; "
        f"{counts['unticked']} of {counts['offered']} ready ticks were wrong"
    )


def _agreement(counts: Counter[str]) -> str:
    return (
        f"{counts['exact'] / counts['answers']:.1%} of {counts['answers']} exact; "
        f"confident for {counts['confident'] / counts['answers']:.1%}, "
        f"and {counts['both'] / max(counts['confident'], 1):.1%} of those exact"
    )


def main(file: Path, draws: int = 10) -> None:
    questions, rng = read_questions(file), random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "course"
        make_course(folder, questions)
        first = suggest(folder, questions, lambda students: students[:SCORED])
        print(f"The first {SCORED} scored: {_agreement(first)}", flush=True)
        drawn: Counter[str] = Counter()
        for _ in range(draws):
            drawn += suggest(folder, questions, lambda students: rng.sample(students, SCORED))
        print(f"A random {SCORED} scored, {draws} times: {_agreement(drawn)}", flush=True)
        report_decisions(folder, questions)


if __name__ == "__main__":
    typer.run(main)
