import pytest

from genfunc.errors import InputError
from genfunc.files.names import Match, Names
from genfunc.model import Card

CARDS = [
    Card("Ember Fox", id=500, card_images={"id": ["500", "501", "777"]}),
    Card("Hireling", kinds=13),
    Card("Salt // Smoke", id=777),
    Card("Élan’s Owl", dbfId=20),
    Card("Unit 7"),
    Card("Salt Mine"),
]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("ember  FOX", (0, 0)),
        ("00500", (0, 0)),
        ("501", (0, 0)),
        ("777", (2, 0)),
        ("20", (3, 0)),
        ("Hireling 13", (1, 12)),
        ("Salt/Smoke", (2, 0)),
        ("Salt /// Smoke", (2, 0)),
        ("Salt", (2, 0)),
        ("E\u0301lan's Owl", (3, 0)),
        ("Elan's Owl", (3, 0)),
        ("Unit 7", (4, 0)),
        *(
            (name, None)
            for name in ("Ember", "Ember Fox 1", "Hireling 14", "Hireling 0", "Unit", "")
        ),
    ],
)
def test_a_name_matches_whole(name, found):
    assert Names(CARDS).find(name) == found


def test_an_entry_of_several_kinds_is_not_one_card():
    assert Names(CARDS).entry("hireling") == Match(1, None)
    with pytest.raises(InputError, match="'Hireling 1', 'Hireling 2'"):
        Names(CARDS).find("Hireling")


def test_kinds_may_come_from_parameters():
    cards = [Card("Spell", kinds="n")]
    assert [Names(cards, kinds=[3]).find(f"Spell {k}") for k in (3, 4)] == [(0, 2), None]
    assert [Names(cards, kinds=[n]).find("Spell") for n in (1, 0)] == [(0, 0), None]


def test_namesakes_need_their_key_or_their_pack():
    names = Names([Card("Vell", code="01", pack="Core"), Card("Vell", code="02")], "code")
    assert [names.find(name) for name in ("01", "Vell (02)")] == [(0, 0), (1, 0)]
    assert names.entry("Vell", ["core"]) == Match(0, None)
    with pytest.raises(InputError, match=r"'Vell \(01\)', 'Vell \(02\)'"):
        names.entry("Vell", ["Other Pack"])


def test_a_shared_front_face_is_ambiguous():
    with pytest.raises(InputError, match="any of 2 cards"):
        Names([Card("Salt // Smoke"), Card("Salt // Sea")]).find("Salt")


def test_nearest():
    assert Names(CARDS).nearest("embr fox") == ["Ember Fox"]


def test_a_name_may_differ_in_hyphens_quotes_and_synonyms():
    cards = [
        Card("Even Handed"),
        Card('"The Song"'),
        Card("Odd {W} Energy"),
        Card("Net", aka="Web"),
    ]
    names = Names(cards, synonyms={"{W}": "Water"})
    typed = ["Even-Handed", "The Song", "Odd Water Energy", "web", "Even - Handed"]
    assert list(map(names.find, typed)) == [(0, 0), (1, 0), (2, 0), (3, 0), None]


@pytest.mark.parametrize("column", ["octgn_id", "octgnId"])
def test_a_clients_id_tells_namesakes_apart(column):
    cards = [Card("Vell", code=code, attributes={column: f"AB-{code}"}) for code in ("x", "y")]
    assert Names(cards, "code").entry("Vell", ["ab-y"]).card == 1
