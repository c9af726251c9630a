"""Short lists that a general detector of encodings gets wrong. Any replacement must read them."""

import pytest

from genfunc.errors import listening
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
