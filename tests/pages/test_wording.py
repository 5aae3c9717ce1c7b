import re
import tomllib
from importlib.resources import files


def placeholders(language):
    source = files("residuo.pages") / "languages" / f"{language}.toml"
    sections = tomllib.loads(source.read_text(encoding="utf-8"))
    del sections["locale"]
    return {
        (section, name): set(re.findall(r"{(\w+)}", str(phrase)))
        for section, phrases in sections.items()
        for name, phrase in phrases.items()
    }


def test_both_languages_have_the_same_phrases_and_placeholders():
    assert placeholders("es") == placeholders("en")
