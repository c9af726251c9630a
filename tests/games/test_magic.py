"""Magic's pairs of commanders, companions, and rows that are no cards."""

from itertools import combinations

import pytest

import genfunc as gf
from tests.games.totals import decks_of

LEGEND = "Legendary Creature — Elf"


def card(name, type_line=LEGEND, text="", colors="", cmc=2, **more):
    legalities = {"standard": "legal", "commander": "legal"}
    fields = {"type_line": type_line, "oracle_text": text, "color_identity": list(colors)}
    return {"name": name, "layout": "normal", "cmc": cmc, "legalities": legalities} | fields | more


LANDS = [card(name, "Basic Land", colors=c, cmc=0) for name, c in (("Waste", ""), ("Isle", "U"))]
LEADERS = [
    card("Ann", text="Flying\nPartner (You can have two commanders.)", colors="U"),
    card("Bob", text="Partner"),
    card("Cal, Elder", text="Partner with Dee (When this creature enters, look for Dee.)"),
    card("Dee", text="Partner with Cal, Elder", colors="U"),
    card("Eve", text="Partner with Someone Else"),
    card("Fay", text="Friends forever (You can have two.)"),
    card("Gus", text="Partner—Friends forever (You can have two.)"),
    card("Hal", text="Partner—Survivors"),
    card("Ida", text="Choose a Background (You can have a Background.)"),
    card("Past", "Legendary Enchantment — Background", colors="U"),
    card("Youth", "Legendary Enchantment — Background"),
    card("Doc", "Legendary Creature — Time Lord Doctor"),
    card("Half Doc", "Legendary Creature — Time Lord Human Doctor"),
    card("Kit", text="Doctor's companion (You can have two.)"),
    card("Lone", text="Your partner draws a card."),
    card("Ship", "Legendary Artifact — Spacecraft", power="*"),
    card("Dock", "Legendary Artifact — Spacecraft"),
]
NOT_ALONE = ("Past", "Youth", "Dock")
PAIRS = [
    *(("Ann", "Bob"), ("Cal, Elder", "Dee"), ("Fay", "Gus")),
    *(("Ida", "Past"), ("Ida", "Youth"), ("Doc", "Kit")),
]
COLORS = {each["name"]: set(each["color_identity"]) for each in LEADERS}
ALLOWED = [(name,) for name in COLORS if name not in NOT_ALONE] + PAIRS


def test_decks_with_one_commander_or_two(game):
    def decks(picked):
        colors = set().union(*(COLORS[name] for name in picked))
        singles = [1 for name in COLORS if name not in picked and COLORS[name] <= colors]
        return decks_of(100 - len(picked), singles + [99] * (1 + len(colors)))

    assert gf.count(game("magic/commander", LANDS + LEADERS)) == sum(map(decks, ALLOWED))


def test_only_the_allowed_commanders_pass(game, broken):
    format = game("magic/commander", LANDS + LEADERS)
    for picked in [*combinations(COLORS, 1), *combinations(COLORS, 2)]:
        heading = "Commander\n" + "".join(f"1 {name}\n" for name in picked)
        deck = f"{heading}\nDeck\n{100 - len(picked)} Waste"
        assert (broken(format, deck) == []) == (picked in ALLOWED), picked


def companion(condition):
    return card("Pip", text=f"Companion — {condition}. (If this is your companion...)", cmc=3)


SPELLS = [
    *(card(f"Cat {cmc}", "Creature — Cat", cmc=cmc) for cmc in (1, 2, 3, 4)),
    card("Elk", "Creature — Elk"),
    card("Blast", "Sorcery", cmc=5),
]
CONDITIONS = {
    "Each permanent card in your starting deck has mana value 2 or less": ("Blast", "Cat 3"),
    "Your starting deck contains only cards with even mana values": ("Cat 4", "Blast"),
    "Your starting deck contains only cards with odd mana values and land cards": ("Blast", "Elk"),
    "Your starting deck contains only cards with mana value 3 or greater and land cards": (
        "Cat 3",
        "Cat 2",
    ),
    "Each creature card in your starting deck is a Cat, Elemental, Nightmare, Dinosaur, or Beast "
    "card": ("Cat 1", "Elk"),
    "Each nonland card in your starting deck shares a card type": ("Elk", "Blast"),
    "Each nonland card in your starting deck has a different name": ("Elk", "Elk"),
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_companions_condition_binds_the_main_deck(game, broken, condition):
    format = game("magic/constructed", [*LANDS, *SPELLS, companion(condition)])
    fit, unfit = CONDITIONS[condition]
    deck = f"Sideboard\n1 Pip\n1 {unfit}\n\nDeck\n60 Waste\n1 {fit}\n"
    assert broken(format, f"Companion\n1 Pip\n\n{deck}") == []
    assert len(broken(format, f"Companion\n1 Pip\n\n{deck}1 {unfit}")) == 1
    assert broken(format, f"{deck}1 {unfit}") == []


def test_a_companion_makes_no_new_decks_and_may_ask_for_more_cards(game, broken):
    pip = companion("Your starting deck contains at least twenty cards more than the minimum")
    format = game("magic/constructed", [LANDS[0], pip], parameters={"sideboard": 1})
    assert gf.count(format) == 5 + 5 + 4  # The sideboard is empty, a land or Pip.
    deck = "Companion\n1 Pip\n\nDeck\n{} Waste\n\nSideboard\n1 Pip"
    assert (broken(format, deck.format(80)), len(broken(format, deck.format(79)))) == ([], 1)


def test_a_commander_must_pass_the_companions_condition_too(game, broken):
    cards = [*LANDS, card("Odd", cmc=3), card("Even"), *SPELLS]
    format = game("magic/commander", [*cards, companion(list(CONDITIONS)[1])])
    deck = "Commander\n1 {}\n\nCompanion\n1 Pip\n\nDeck\n98 Waste\n1 {}"
    assert broken(format, deck.format("Even", "Elk")) == []
    for names in (("Odd", "Elk"), ("Even", "Blast"), ("Even", "Pip")):
        assert len(broken(format, deck.format(*names))) == 1


def test_an_unknown_condition_is_not_judged(game):
    format = game("magic/constructed", [*LANDS, companion("Each card rhymes")])
    verdict = gf.validate(format, "Companion\n1 Pip\n\nDeck\n60 Waste\n\nSideboard\n1 Pip")
    assert (verdict.legal, len(verdict.unchecked)) == (True, 1)
    assert not gf.validate(format, "Deck\n60 Waste\n\nSideboard\n1 Pip").unchecked


def test_a_meld_result_is_no_card_but_its_parts_are(game):
    names = {"Gate": "meld_part", "Both": "meld_result", "Wisp": "meld_part"}
    parts = [{"component": component, "name": name} for name, component in names.items()]
    melds = [card(name, layout="meld", mana_cost="", all_parts=parts) for name in names]
    assert [each.name for each in game("magic/commander", melds).cards] == ["Gate", "Wisp"]
    sides = {"Gate // Both": "a", "Both": "b"}
    faces = {name: [card(name, layout="meld", side=side)] for name, side in sides.items()}
    assert [each.name for each in game("magic/commander", {"data": faces}).cards] == [
        "Gate // Both"
    ]


def test_a_card_with_itself_on_its_back_is_a_printing(game, broken):
    cards = [LANDS[0], *(card(name, "Artifact") for name in ("Toll", "Toll // Toll"))]
    format = game("magic/constructed", cards, parameters={"sideboard": 0})
    assert gf.count(format) == 5
    assert len(broken(format, "55 Waste\n3 Toll\n2 Toll // Toll")) == 1


@pytest.mark.parametrize("word", ["Companion", "keywords = Companion", "keywords has companion"])
def test_the_keyword_companion_still_selects_cards(game, word):
    pip = {**companion("Each card rhymes"), "keywords": ["Companion"]}
    format = game("magic/constructed", [LANDS[0], pip], parameters={"sideboard": 0})
    assert gf.count(format, rule=f"count({word}) >= 1") == 4
