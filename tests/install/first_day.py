"""What any installation must do: start a course from its site, and grade a submission."""

import json

import requests
from bs4 import BeautifulSoup

from residuo.course.folder import Course
from tests.courses import filled_notebook
from tests.waiting import until

ASSIGNMENT = "least-squares"


def start_course(link):
    """As the teacher does in her browser, when the site runs in an empty folder."""
    with requests.Session() as browser:
        page = browser.get(link)
        csrf_token = BeautifulSoup(page.text, "html.parser").select_one("[name=csrf_token]")
        form = {"language": "en", "zone": "Europe/Madrid", "assignments": "bundled"}
        assert browser.post(page.url, form | {"csrf_token": csrf_token["value"]}).ok


def prepare(root, residuo):
    """The token of a student who may submit."""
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
