import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from residuo.cli import run
from residuo.course.data import describe, download, install, open_dataset
from residuo.errors import UsageError
from residuo.judge.autograder import open_autograder
from tests.simulated import write


@pytest.fixture
def cars(course):
    return open_dataset(course, "cars")


@pytest.fixture
def published(cars, tmp_path, monkeypatch):
    """The dataset, as if its first rows were published on a server of our own."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    content = cars.load().head(40).to_csv(index=False).encode()
    write(tmp_path / "served" / "cars.csv", content)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/cars.csv"
        yield replace(cars, url=url, sha256=hashlib.sha256(content).hexdigest())
        server.shutdown()


def test_the_pinned_file_is_downloaded(course, published):
    assert describe(published) == "cars.csv is synthetic data (100 rows)."
    download(course, published)
    assert describe(published) == "cars.csv is the real, published data (40 rows)."


def test_a_failed_download_installs_nothing(course, published):
    with pytest.raises(UsageError, match="hash differs"):
        download(course, replace(published, sha256="0" * 64))
    with pytest.raises(UsageError, match="Cannot download"):
        download(course, replace(published, url=f"{published.url}.gone"))
    assert not published.path.exists()


def test_a_missing_column_is_named(course, cars, tmp_path):
    cars.load().drop(columns="Power").to_csv(tmp_path / "own.csv", index=False)
    with pytest.raises(UsageError, match=r"lacks the column Power\."):
        install(course, cars, tmp_path / "own.csv")
    assert not cars.path.exists()


@pytest.mark.parametrize("saved", [{"sep": ";", "decimal": ","}, {"encoding": "utf-16"}, {}])
def test_a_file_is_read_as_spreadsheets_save_it(course, cars, tmp_path, saved):
    table = cars.load()
    table.rename(columns=str.upper).to_csv(tmp_path / "own.csv", **saved)
    install(course, cars, tmp_path / "own.csv")
    assert cars.load().equals(table)


def test_grading_refuses_other_data_than_was_released(course, cars, monkeypatch, capsys):
    monkeypatch.chdir(course.root)
    write(course.stage("release") / "cars" / "cars.csv", cars.content())
    cars.load().head(60).to_csv("own.csv", index=False)
    assert run(["data", "cars", "own.csv"]) == 0
    said = capsys.readouterr().out
    assert "your own data (60 rows)" in said and "`residuo release cars` again" in said
    with pytest.raises(UsageError, match="not the one released"):
        open_autograder(course, "cars")
    assert run(["data", "cars", "--synthetic"]) == 0
    open_autograder(course, "cars")


def test_the_real_file_is_recognised(course, cars, real_cars):
    install(course, cars, real_cars)
    assert "the real, published data" in describe(cars)
