"""What a teacher is told, at the terminal and on the site."""

import ast
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC
from pathlib import Path
from string import Formatter

import pytest

import residuo
from residuo.authoring.exercises import Kind
from residuo.errors import UsageError
from residuo.judge.results import State, Status
from residuo.lifecycle.upgrade.plan import Outcome
from residuo.messages import LANGUAGES, wording
from residuo.messages.phrases import say
from residuo.messages.staff import on_site, same_language, worded
from residuo.sandbox.guards import Lack
from residuo.store.facts import Flag, Role
from residuo.store.roster import Roster
from residuo.store.student_grades import ReviewReason
from residuo.submissions.sittings import SittingStage
from residuo.text.dates import parse_moment

COLUMNS = [
    key.rpartition(".")[2]
    for key in wording("en", "staff").catalogue
    if key.startswith("terminal.column.")
]
# The tables that have an entry for each member of an enumeration.
TABLES = {
    "advice.": ReviewReason,
    "flag.": [flag.name for flag in Flag],
    "kind.": [kind.name.lower() for kind in Kind],
    "lack.": Lack,
    "terminal.clock.": SittingStage,
    "terminal.outcome.": [outcome.name.lower() for outcome in Outcome],
    "terminal.role.": Role,
    "terminal.state.": State,
    "terminal.verdict.": Status,
    "terminal.column.": COLUMNS,
}


def entries(language):
    common = wording(language).catalogue.items()
    return dict(wording(language, "staff").catalogue.items() - common)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def code_of(key):
    return re.sub(r"^site\.|\.(one|other)$", "", key)


def codes(argument):
    match argument:
        case ast.Attribute(attr="code"):  # of a stored message
            return []
        case ast.Constant(code):
            return [code]
        case ast.IfExp(_, either, other):
            return codes(either) + codes(other)
        case ast.JoinedStr([ast.Constant(table), _]) if table in TABLES:
            return [f"{table}{member}" for member in TABLES[table]]
    pytest.fail(f"Cannot tell which entries {ast.unparse(argument)} stands for.")


@pytest.fixture(scope="module")
def every_call():
    """Each call in the source, with its file."""
    root = Path(residuo.__file__).parent
    return [
        (file.relative_to(root).as_posix(), node)
        for file in root.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call)
    ]


@pytest.fixture(scope="module")
def calls(every_call):
    """By code, the names of the details that each call of `translate` gives."""
    found = defaultdict(list)
    for _, call in every_call:
        match call:
            case ast.Call(ast.Name("translate"), [argument], details):
                for code in codes(argument):
                    found[code].append({detail.arg for detail in details})
    return dict(found)


def test_both_languages_have_the_same_entries_and_placeholders():
    english, spanish = (
        {key: placeholders(text) for key, text in entries(language).items()}
        for language in ("en", "es")
    )
    assert english == spanish


def test_no_entry_hides_one_that_students_see():
    assert not entries("en").keys() & wording("en").catalogue.keys()


def test_every_call_has_an_entry_and_every_entry_a_call(calls):
    # These are kept as messages, and worded when they are shown.
    stored = "unsound.", "answer.", "files.kept_back", "files.test_data"
    keys = [key for key in entries("en") if not key.startswith(stored)]
    assert {code_of(key) for key in keys if not key.startswith("site.")} == calls.keys()
    assert set(map(code_of, keys)) == calls.keys()


def test_every_call_gives_what_its_entry_and_the_twin_need(calls):
    for key, text in entries("en").items():
        needed = placeholders(text) | ({"n"} if key.endswith((".one", ".other")) else set())
        assert all(needed <= given for given in calls.get(code_of(key), ())), key


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_site_names_no_command_or_option(language):
    texts = {k: text for k, text in entries(language).items() if not k.startswith("terminal.")}
    shown = {key: text for key, text in texts.items() if f"site.{key}" not in texts}
    assert not [key for key, text in shown.items() if re.search(r"--\w|`residuo ", text)]


def test_an_ambiguous_date_is_explained_in_the_language_of_the_site():
    with on_site("es"), pytest.raises(ValueError, match="puede ser 2027-04-03 o 2027-03-04"):
        parse_moment("03/04/2027", UTC)
    with pytest.raises(ValueError, match="could be 2027-04-03 or 2027-03-04"):
        parse_moment("03/04/2027", UTC)


def test_the_site_names_a_page_where_the_terminal_names_a_command():
    with on_site("en"), pytest.raises(UsageError, match="the page “People”"):
        Roster().find("Ana")
    with pytest.raises(UsageError, match="`residuo roster FILE`"):
        Roster().find("Ana")


def test_a_pool_of_threads_keeps_the_language_of_the_site():
    with on_site("es"), ThreadPoolExecutor(1, initializer=same_language()) as pool:
        assert pool.submit(worded, say("values")).result() == wording("es").say("values")


def test_a_note_for_a_student_follows_the_language_of_the_site():
    with on_site("es"):
        assert worded(say("values")) == wording("es").say("values")
    assert worded(say("values")) == wording("en").say("values")


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({}, "en"),
        ({"LANG": "es_MX.UTF-8"}, "es"),
        ({"LANG": "es"}, "es"),
        ({"LANG": "et_EE.UTF-8"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "es_ES"}, "es"),
        ({"LANG": "es_MX.UTF-8", "LC_ALL": ""}, "es"),
        ({"LANG": "es_MX.UTF-8", "LC_ALL": "C"}, "en"),
    ],
)
def test_the_terminal_follows_the_locale_and_the_site_does_not(monkeypatch, variables, language):
    monkeypatch.setattr("os.environ", variables)
    assert worded(say("values")) == wording(language).say("values")
    with on_site("en"):
        assert worded(say("values")) == wording("en").say("values")
