"""Short lists that a general detector of encodings gets wrong. Any replacement must read them."""

import pytest

from genfunc.errors import GenfuncNote, listening
from genfunc.files.encoding import decode

WESTERN = ["1 Dandân\n", "1 Déjà Vu\n", "2 Élan Sprite\n", "name;price\nFox;1,50 €\n"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
OTHER_SCRIPTS = [
    ("4 Удар молнии\n2 Лесной эльф\n20 Гора\n1 Чёрный лотос\n", "cp1251"),
    ("4 Κεραυνός\n2 Ξωτικό του δάσους\n20 Βουνό\n", "cp1253"),
]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, encoding) for text in WESTERN for encoding in [*UNICODE, "cp1252"]] + OTHER_SCRIPTS,
)
def test_text_comes_back_with_a_note_if_its_encoding_was_guessed(text, encoding):
    notes = []
    with listening(notes.append):
        assert decode(text.encode(encoding), "deck.txt") == text
    assert len(notes) == (0 if encoding in UNICODE else 1)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Лис", "cp1251"), ("Сова", "cp1251"), ("Żółw", "cp1250"), ("狐狸", "gbk")],
)
def test_a_guess_at_another_script_is_a_warning_that_quotes_a_line(name, encoding):
    said = []
    with listening(said.append):
        text = decode(f"name;max\n{name};2\n".encode(encoding), "cards.csv")
    assert not isinstance(said[0], GenfuncNote)
    assert f"Line 2 then reads {text.splitlines()[1]!r}" in str(said[0])
