import pytest

from residuo.messages import LANGUAGES
from residuo.messages.places import cell_place, split_cell
from residuo.messages.staff import on_site


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_cell_of_a_message_is_found_in_each_language(language):
    file = "hw (1).ipynb"
    with on_site(language):
        assert split_cell(file, f"{cell_place(file, 12)}: text") == (12, "text")
        assert split_cell(file, f"{cell_place(file, 3, 'mean-2')}: a: b") == (3, "a: b")
        assert split_cell(file, f"{file}: text") == (None, f"{file}: text")
