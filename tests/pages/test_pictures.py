"""A pasted picture is shown where the student put it."""

import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from residuo import messages
from residuo.course.cells import cell
from residuo.judge import writings
from residuo.judge.layout import Layout
from residuo.judge.reading import read_cells
from residuo.judge.results import Cell, Status
from residuo.pages.document import environment
from tests.courses import hand_in
from tests.quiz import ON_TIME, work

from .simulated import png, verdict

A, B, C = (f"data:image/png;base64,{png(shade)}" for shade in range(3))
LETTERS = {A: "A", B: "B", C: "C"}
MACROS = environment(messages.wording("en")).get_template("answer.html").module
MISSING = messages.wording("en").say("picture.missing")


def attached(files):
    return {"attachments": {name: {"image/png": url.split(",")[1]} for name, url in files.items()}}


def answer(toy, *cells):
    """The verdict on text cells under one question. Each is a text and its attachments."""

    def paste(made, by_id):
        (text, files), *more = cells
        by_id["reason"] |= {"source": text} | attached(files)
        below = made["cells"].index(by_id["reason"]) + 1
        made["cells"][below:below] = [
            cell("markdown", text, "new") | attached(files) for text, files in more
        ]

    submitted = read_cells(toy.edited(paste))
    ran = [Cell(each.kind, each.source) for each in submitted]
    found = writings.writings(Layout(toy.assignment), submitted, ran)["reason"]
    return found.verdict(verdict(Status.NOT_ATTEMPTED, written=True))


def read(found):
    """What a reader sees, with each picture as its letter. It fails on any other address."""
    page = BeautifulSoup(MACROS.written(found, zoom=True), "html.parser")
    for button in page.select("[data-zoom]"):
        button.replace_with(f"[{LETTERS[button.img['src']]}]")
    assert not page.img
    return " ".join(page.get_text().split())


def test_each_form_of_reference_is_shown_in_its_place(toy):
    text = (
        'One ![x](attachment:a%20(1).png "Title") two <IMG width=9 src="attachment:b.png"/> '
        f"three ![image.png]({C}) four <img src='{C}'> five ![](<attachment:a (1).png>)"
    )
    found = answer(toy, (text, {"b.png": B, "a (1).png": A}))
    assert read(found) == "One [A] two [B] three [C] four [C] five [A]"


def test_cells_may_give_their_pictures_the_same_name_and_have_no_text(toy):
    pasted = "![image.png](attachment:image.png)"
    found = answer(toy, (pasted, {"image.png": B}), (pasted, {"image.png": A}))
    assert (found.status, read(found)) == (Status.MANUAL, "[B] [A]")


def test_a_picture_that_is_not_in_the_notebook_is_said_to_be_missing(toy):
    text = "![fit](fit.png) <img src=https://x.test/a.png> ![](attachment:gone.png) `![](a)`"
    assert read(answer(toy, (text, {"unused.png": A}))) == (
        f"{MISSING} fit.png {MISSING} https://x.test/a.png {MISSING} gone.png ![](a) "
        "Also attached [A]"
    )


def test_repeating_a_picture_cannot_swell_the_page(toy):
    shown = read(answer(toy, ("![](attachment:a) " * 50, {"a": A})))
    assert (shown.count("[A]"), shown.count("The same picture")) == (3, 47)


def test_a_text_that_is_too_long_to_draw_keeps_its_pictures(toy):
    assert read(answer(toy, ("![](attachment:a)" + " word" * 5000, {"a": A}))).endswith("[A]")


def test_an_earlier_releases_result_shows_its_pictures():
    one = verdict(written=True, answer="See ![](attachment:a.png) here.", pictures=(A,))
    assert read(one) == "See [A] here."
    two = replace(one, answer="![](attachment:a.png) ![](attachment:b.png)", pictures=(B, A))
    assert read(two).endswith("below the text: b.png Also attached [B] [A]")


@pytest.mark.slow
def test_a_score_given_under_an_earlier_release_outlasts_a_regrade(teacher, monkeypatch):
    def submit(title):
        made = json.loads(work(teacher.course, why="![](attachment:a.png)"))
        made["metadata"]["title"] = title
        next(each for each in made["cells"] if each["id"] == "why").update(attached({"a.png": A}))
        hand_in(teacher.course, "ana", "quiz", json.dumps(made).encode())
        hand_in(teacher.course, "ana", "quiz", ON_TIME.encode(), "timestamp.txt")
        teacher("grade", "quiz")

    with monkeypatch.context() as earlier:
        earlier.setattr(writings, "with_attachments_named", lambda text, _: text)
        submit("scored")
        teacher("score", "quiz", "ana", "why", "3")
        submit("the same answer in another file")
    teacher("grade", "quiz", "--force")
    assert teacher.grades() == {"ana": 9}
