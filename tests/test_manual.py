"""The manual names only pages, headings, commands, options, settings and buttons that exist."""

import re
import tomllib
from pathlib import Path

import pytest
from typer.main import get_command

from residuo.cli import app
from residuo.course.folder import Settings

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
GUIDES = sorted((ROOT / "docs").glob("*.md"))
MANUAL = [README, *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^(`{3,}).*?^\1$", re.MULTILINE | re.DOTALL)
PROGRAM = get_command(app)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


every_page = pytest.mark.parametrize("page", MANUAL, ids=name_of)


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code(page):
    """Each line of a block, and each span."""
    lines = [line for block in FENCE.finditer(text(page)) for line in block[0].splitlines()]
    spans = re.findall(r"`([^`]+)`", FENCE.sub("", text(page)))
    return [line.partition(" # ")[0] for line in lines] + [" ".join(s.split()) for s in spans]


def links(page):
    """The file and the anchor of each link that stays in the repository."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCE.sub("", text(page))):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def texts_in(table):
    for value in table.values():
        yield from texts_in(value) if isinstance(value, dict) else [value]


@pytest.fixture(scope="module")
def screen_texts():
    catalogues = (ROOT / "src" / "residuo" / "messages").rglob("*en.toml")
    return {each for file in catalogues for each in texts_in(tomllib.loads(text(file)))}


def options(command):
    """With those of its subcommands."""
    own = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return own.union(*map(options, getattr(command, "commands", {}).values()))


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_every_page_is_linked_from_the_readme_or_a_guide():
    linked = {target for page in [README, *GUIDES] for target, _ in links(page) if target != page}
    assert [name_of(page) for page in MANUAL if page not in {README, *linked}] == []


@every_page
def test_commands_and_their_options_exist(page):
    for line in code(page):
        for name, rest in re.findall(r"(?:^|bin/|&& )residuo ([a-z][\w-]*)([^&|]*)", line):
            assert name in PROGRAM.commands, line
            known = {*options(PROGRAM.commands[name]), "--help"}
            assert set(re.findall(r" (--?[a-z][\w-]*)", rest)) <= known


@every_page
def test_options_that_stand_alone_exist(page):
    known = {*options(PROGRAM), "--help"}
    assert {span.split()[0] for span in code(page) if re.match(r"--\w", span)} <= known


def test_every_command_and_setting_is_in_the_manual():
    whole = " ".join(span for page in MANUAL for span in code(page))
    assert [name for name in PROGRAM.commands if f"residuo {name}" not in whole] == []
    assert set(re.findall(r"c\.Residuo\.(\w+)", whole)) == Settings.model_fields.keys()


@pytest.mark.parametrize("page", [p for p in MANUAL if p.name != "students.md"], ids=name_of)
def test_names_in_bold_are_as_the_screens_have_them(page, screen_texts):
    """A sentence or a lower-case word in bold is emphasis, as is much on the students' page."""
    prose = re.sub(r"`[^`]+`", "code", FENCE.sub("", text(page)))
    bold = {" ".join(span.split()) for span in re.findall(r"\*\*([^*]+)\*\*", prose)}
    names = {span for span in bold if span[0].isupper() and not span.endswith((".", ":"))}
    assert names - screen_texts == set()
