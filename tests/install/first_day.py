"""What any installation must do: show the teacher's site, and grade a student's hand-in."""

import json

import requests
from bs4 import BeautifulSoup

from residuo.course.folder import Course
from tests.courses import filled_notebook
from tests.waiting import until

ASSIGNMENT = "least-squares"


def prepare(root, residuo):
    """The token of a student who may hand in."""
    (root / "roster.csv").write_text("id\nana\n")
    residuo("release", ASSIGNMENT)
    return json.loads(residuo("invite", "--json"))[0]["token"]


def visit(root, link, token):
    url, home = link.partition("/join/")[0], requests.get(link)
    assert home.ok and ASSIGNMENT in home.text
    style = BeautifulSoup(home.text, "html.parser").select_one("link[rel=stylesheet]")
    assert requests.get(url + style["href"]).ok
    assert requests.get(f"{url}/healthz").ok
    assert requests.get(url, headers={"Host": "elsewhere.example"}).status_code == 400

    student = {"Authorization": f"Bearer {token}"}
    files = {"notebook": filled_notebook(Course.open(root), ASSIGNMENT)}
    sent = requests.post(
        f"{url}/api/assignments/{ASSIGNMENT}/attempts", files=files, headers=student
    )
    assert sent.status_code == 202, sent.text
    attempt = f"{url}/api/attempts/{sent.json()['id']}"
    until(lambda: requests.get(attempt, headers=student).json()["state"] == "done")
    result = requests.get(attempt, headers=student).json()["result"]
    assert result["confinement"] == "landlock+seccomp+rlimits"
    scored = [each for each in result["exercises"] if each["score"] is not None]
    assert scored and all(each["score"] == each["max_score"] for each in scored)
