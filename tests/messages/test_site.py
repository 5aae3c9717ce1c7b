import re
from pathlib import Path

import residuo.pages
import residuo.web
from residuo.messages import wording
from tests.messages.test_staff import placeholders

ENGLISH, SPANISH = (wording(language, "site").catalogue for language in ("en", "es"))
SOURCE = "".join(
    file.read_text()
    for folder in (Path(residuo.web.__file__).parent, Path(residuo.pages.__file__).parent)
    for file in (*folder.rglob("*.py"), *folder.rglob("*.html"))
)


def test_both_languages_have_the_same_entries_and_placeholders():
    own = ENGLISH.keys() - wording("en").catalogue.keys()
    assert own == SPANISH.keys() - wording("es").catalogue.keys()
    assert [key for key in own if placeholders(ENGLISH[key]) != placeholders(SPANISH[key])] == []


def test_every_entry_that_a_page_names_exists():
    calls = re.findall(r"\bsa(?:y|id)\(\s*([^()]*)", SOURCE)
    named = {key for call in calls for key in re.findall(r"""["'](\w+\.\w*[^\W_])["']""", call)}
    assert len(named) > 200
    assert [key for key in named if not {key, f"{key}.other"} & ENGLISH.keys()] == []
