"""Each kind of doubtful line: what the evidence makes of it, and what is said about it."""

import json

import pytest
from hearthstone.deckstrings import write_deckstring

from genfunc.api.deck import deck
from genfunc.content import Content
from genfunc.errors import GenfuncNote, InputError, listening
from genfunc.files.decklists import NegativeCopies, parse_decklist, parse_inline
from genfunc.model import Card, Format


@pytest.fixture(autouse=True)
def warned():
    warnings = []
    with listening(lambda said: isinstance(said, GenfuncNote) or warnings.append(str(said))):
        yield warnings


def read(text, format=None, size=None):
    return parse_decklist(text, "deck", format, size=size)


@pytest.mark.parametrize(
    "text",
    [
        "//Lands\n12 Fen\n//Zappers\n8 Bolt",
        "Lands:\n12 Fen\n\nZappers\n8 Bolt",
        "Lands\n12 Fen\nZappers\n8 Bolt",
        "12 LANDS\n12 Fen\n8 ZAPPERS\n8 Bolt",
        "Lands\n12 Fen\n\n8 Bolt",
    ],
)
def test_what_is_unknown_ends_the_section_above_with_a_warning(text, warned):
    assert deck(text).deck == {"main": {"Fen": 12, "Bolt": 8}}
    assert deck(text).tags[text.split("\n")[0].strip("/:12 ")] == 12
    assert "line 3" in warned[0] or "line 4" in warned[0]


def test_a_size_confirms_an_unknown_heading(warned):
    text = "Lands:\n12 Fen\nZappers:\n8 Bolt"
    assert read(text, size=20).zones == read("Deck (20)\n" + text).zones
    assert warned == []


@pytest.mark.parametrize(
    "text",
    ["12 Lands\n8 Fen\n4 Bog\n\n8 Threats\n8 Fox", "// 12 Land\n8 Fen\n4 Bog\n// 8 Unit\n8 Fox"],
)
def test_counted_headings(text, warned):
    assert (read(text).zones, warned) == ({"main": {"Fen": 8, "Bog": 4, "Fox": 8}}, [])


@pytest.mark.parametrize(
    "text", ["1 K0\n1 K1 #a\n2 K2\n2 K3 #b", "20 Lands\n20 Spells", "1 Fox\n1 Market\n1 Owl"]
)
def test_a_sum_that_fits_by_chance_is_no_heading(text):
    assert len(read(text).zones["main"]) == text.count("\n") + 1


@pytest.mark.parametrize(
    ("text", "is_warned"),
    [
        ("40 Fox\nRunes:\n12 Owl", False),
        ("40 Fox\n----MARKET----\n5 Owl", False),
        ("デッキ\n40 Fox\n\nサイドボード\n2 Owl", False),
        ("Deck (40)\n40 Fox\nSpellbook:\n2 Owl", False),
        ("40 Fox\n\nZijbord\n2 Owl", True),
        ("Champion:\n1 Owl\nMain Deck:\n40 Fox", True),
        ("Units\n40 Fox\n\n15 Owl", True),
    ],
)
def test_other_piles_are_not_shuffled_in(text, is_warned, warned):
    assert (read(text).zones["main"], bool(warned)) == ({"Fox": 40}, is_warned)


@pytest.mark.parametrize(
    ("first", "second", "size", "is_side"),
    [
        (36, 24, None, False),
        (40, 20, None, False),
        (45, 15, None, False),
        (60, 15, None, True),
        (99, 1, None, True),
        (40, 20, 40, True),
        (60, 15, 75, False),
    ],
)
def test_the_sizes_tell_what_a_blank_line_means(first, second, size, is_side):
    assert ("side" in read(f"{first} Fox\n\n{second} Fen", size=size).zones) == is_side


@pytest.mark.parametrize(
    "printing",
    ["(QRS:41) *F*", "[QRS:41] [foil]", "(Set1 #4)", "(Tide Pack)", "- QRS", "QRS 41", "$0.25"],
)
def test_a_printing_does_not_split_a_card(printing):
    assert read(f"2 Fox {printing}\n2 Fox\n9 Fen\n1 Owl").zones["main"]["Fox"] == 4


@pytest.mark.parametrize("names", [("Jab (red)", "Jab (blue)"), ("Jo (AB01-001)", "Jo (AB02-007)")])
def test_brackets_that_tell_cards_apart_stay(names):
    assert tuple(read("\n".join(f"2 {name}" for name in names)).zones["main"]) == names


@pytest.mark.parametrize("style", ["{} {}", "{} ({})", "{}: {}", "{},{}", "{1},{0}", "{} - {}"])
def test_rarer_ways_to_give_copies(style):
    cards = {"Tin Heron": 4, "Owl": 3, "Fen": 13}
    assert read("\n".join(style.format(*card) for card in cards.items())).zones == {"main": cards}


def test_statistics_beside_a_json_deck_are_no_cards(warned):
    assert read('{"deck": {"Fox": 4}, "wins": {"wins": "5"}}').zones == {"main": {"Fox": 4}}
    assert "left out 'wins'" in warned[0]
    assert read('{"lands": {"Fen": 9}, "spells": ["Zap"]}').zones == {"main": {"Fen": 9, "Zap": 1}}


def test_inline_codes_and_copies():
    assert parse_inline("AAECAQcBrAIBFAAA").zones == {"main": {"300": 1, "20": 2}}
    assert parse_inline("ydke://BwAAAAcAAAA=!!!").zones == {"main": {"7": 2}}
    assert parse_inline("Fox 4, Owl 3").zones == {"main": {"Fox": 4, "Owl": 3}}
    assert parse_inline("Fox 4", is_part=True).zones == {"main": {"Fox 4": 1}}
    computed = parse_inline('n Fox, 25-n Owl, (2 * n) "Vell, Mayor"', {"n": 3})
    assert computed.zones == {"main": {"Fox": 3, "Owl": 22, "Vell, Mayor": 6}}
    with pytest.raises(NegativeCopies):
        parse_inline("2-n Owl", {"n": 3})
    with pytest.raises(InputError, match="deck code"):
        parse_inline("CEBAIAIFB4WDANQIAEAQGDAUDAQSIJZU")


def test_a_translated_export_is_read_by_its_code_and_unknown_modules_are_left_out():
    code = write_deckstring([(20, 2), (30, 1)], [637], 2, [(40, 1, 30), (99, 1, 20)])
    cards = [Card(name, dbfId=id) for name, id in (("Fox", 20), ("Band", 30), ("Drummer", 40))]
    format = Format(cards, zones=["main", "side"], choices={"hero": ["MAGE"]})
    found = read(f"# Klasse: Magier\n# 2x (1) Fuchs\n# 1x (4) Kapelle\n{code}", format)
    assert found.zones == {"main": {"Fox": 2, "Band": 1}, "side": {"Drummer": 1}}
    assert found.picks == {"hero": ("MAGE",)}


def test_commanders_and_companions_go_where_the_format_keeps_them():
    cards = list(map(Card, ["Fox", "Vell", "Jo", "Pip"]))
    choices = {"commander": {"from": "all", "pick": "1..2"}, "companion": {"from": "all"}}
    text = "Companion\n1 Pip\n\nDeck\n9 Fox\n\nSideboard\n1 Vell\n1 Jo\n1 Pip"
    found = read(text, Format(cards, choices=choices))
    assert found.zones == {"main": {"Fox": 9}}
    assert found.picks == {"companion": ("Pip",), "commander": ("Vell", "Jo")}
    sided = Format(cards, zones=["main", "side"], choices=choices)
    assert read("Companion\n1 Pip\n\nDeck\n9 Fox", sided).zones["side"] == {"Pip": 1}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Commander\n1 Vell\n1 Vell\n\nDeck\n9 Fen", "line 2.*not the commander"),
        ("ydke://BwAA!!!", "cut short"),
        ('[["Fox", 4], ["Fen", 16]]', "not all cards"),
        ("1. Fox\n2. Owl", "line 1: cannot read"),
        ("Name,Count\nFox,2.5", "line 2.*whole number"),
        ("Name,Count\nFox,2\nAverage,2", "line 3.*summary"),
        ("Name,Count,Sideboard\nFox,2,3", "cannot tell where"),
        ('[{"cards": {"Fox": 1}}, {"cards": {"Owl": 1}}]', "one deck"),
        ('{"main": {"Fox": -1}}', "whole number"),
        ('{"main": {"Fox": "4"}, "side": {"Owl": "two"}}', "'Owl' must be a whole number"),
        ('[{"name": "Fox", "count": null}]', "whole number"),
        ('```json\n{"name": "Foxes", "main": {"Fox": 4}}', "line 1.*not valid JSON"),
        ("[metadata]\nName=Foxes\n4 Fox", r"line 3.*\[Main\]"),
        ('<deck><section name="Main"><card>Fox</card></section></deck>', "whole number"),
    ],
)
def test_bad_exports(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text)


LIST = "Name: <Foxes>\nCommander\n1 Vell\n1 Jo\n\nLands\n9 Fen #wet\n\nRunes\n2 <b>\nMaybe\n1 Elk"


def test_deck_shows_the_reading_as_json_text_and_html():
    reading = deck(Content(LIST))
    assert json.loads(reading.to_json()) == {
        "deck": {"main": {"Fen": 9}, "runes": {"<b>": 2}},
        "choices": {"commander": ["Vell", "Jo"]},
        "tags": {"wet": 9, "Lands": 9},
        "ignored": [{"line": 1, "text": "Name: <Foxes>"}, {"line": 12, "text": "1 Elk"}],
    }
    for again in (deck(reading.to_text()), deck(Content(reading.to_json()))):
        assert (again.deck, again.choices) == (reading.deck, reading.choices)
    assert "&lt;b&gt;" in reading.to_html() and "<Foxes>" not in reading.to_html()


def test_deck_names_the_cards_that_the_pool_lacks(warned):
    reading = deck("2 fox\n1 Owl", pool=Content("name\nFox"))
    assert reading.deck == {"main": {"Fox": 2, "Owl": 1}}
    assert warned == ["the decklist: the pool has no card 'Owl' (line 2)."]


def stacks(size, copies=4, name="Fox"):
    """Lines of different cards that add up to a size."""
    starts = range(0, size, copies)
    return "".join(f"{min(copies, size - start)} {name} {start}a\n" for start in starts)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("1 Issa\n" + stacks(70, 1) + "29 Fen", 1),
        ("Units (30)\n" + stacks(30, 1) + "Lands (70)\n70 Fen", 2),
        ("1 Zed (AB01-001)\n" + stacks(50), 1),
        ("3 Sites\n2 Moor\n1 Fen", 1),
        (stacks(40) + "12 Sites\n8 Moor\n4 Fen", 11),
        ("30 Kaarten\n" + stacks(30, 2), 1),
        ("//Lands\n20 Fen\n//Win cons: the big ones\n4 Bolt", 3),
        ("Lands:\n20 Fen\n# Zappers\n4 Bolt", 3),
        ("[Lands]\n12 Fen\n[Spice]\n2 Owl", 3),
        ("Lands:\n12 Fen\n3 Zappers:\n4 Owl", 3),
        ("Name,Count\nFox,2\nFox (Foil),2", 2),
        ("Fox 4 (M10)\nOwl 3 (M11)", 1),
        ("9 Fen\n2 Fox\n2 Fox M10", 2),
        ("9 Fen\n2 Fox 7/99\n2 Fox 12/80", 2),
        ("9 Fen\n2 Salt // Smoke\n2 Salt", 2),
        ("9 Fen\n2 foil Fox\n2 Fox", 2),
        ("3 Sites\n3 Fen", 1),
        (stacks(40) + "3 Sites\n3 Fen", 11),
        ("9 Fox (AB) 1\n3 Spellbook\n3 Fen (AB) 2", 2),
        ("35 Units\n" + stacks(36) + "25 Lands\n24 Fen", 1),
        ("Name,Count\nLands,16\nFen,12\nBog,4", 2),
        ("8 Rack\n" + stacks(60), 1),
        ("4 Colour Control\n" + stacks(60) + "Sideboard\n2 Owl", 1),
        ("3 Colour Zoo\nDeck\n" + stacks(40), 1),
        ("2024 Worlds\n9 Fen", 1),
        ("My fox deck\nFox\nOwl", 1),
        ("Four Fox", 1),
        ("Fox\nOwl\nTwenty-four Fen", 3),
        ("Fox (four)\nOwl (three)", 1),
        ("Fox\t4\t0.25\nOwl\t3\t1.00", 1),
        ("1 Fox\n2 Owl\n3 Elk", 1),
        ("01 - Fox\n02 - Owl\n03 - Elk", 1),
        ("1,Fox\n2,Owl\n3,Elk", 1),
        ("Units:\n1 Fox\n2 Owl\nLands:\n3 Fen\n4 Bog", 2),
        ("Units:\n1 Fox\n2 Owl\n3 Elk\nLands:\n1 Fen\n2 Bog", 2),
        ("9 Fen\n4 Fox + 4 Owl", 2),
        ("9 Fen\n4x Fox 4x Owl", 2),
        ("9 Fen\n4\tFox\tUnit\t2", 2),
        ("9 Fen\n9 cards in deck", 2),
        ("Name,Count\nFox,20\nDeck size,20", 3),
        ("9 Fen\n2 Owl (SB)", 2),
        ("9 Fen\n2 Owl #sideboard", 2),
        ("1 Vell (Leader)\n9 Fen", 1),
        ("Name,Count,Category\nFox,4,Main\nOwl,2,Side", 3),
        ("Deck,Name,Count\nRed,Fox,4\nBlue,Owl,2", 2),
        (stacks(60) + "Board:\n" + stacks(15, name="Owl"), 17),
    ],
)
def test_what_may_be_misread_is_named(text, line, warned):
    read(text)
    assert f"line {line}:" in warned[0]


@pytest.mark.parametrize(
    "text",
    [
        "1 K0\n2 K2",
        "1 K0\n1 K1\n\n2 K2\n2 K3\n\n1 K4\n1 K5",
        "20 Lands\n20 Creatures\n20 Spells",
        "13 Hearts\n13 Spades\n13 Clubs\n13 Diamonds",
        "Spells:\n" + stacks(50) + "Lands:\n5 Plains\n3 Fen\n2 Bog",
        "1 Owl\n" + stacks(60),
        "24 Lands\n20 Fox\n4 Bolt\n12 Owl",
        "Lands\n24 Fen\n\nMain\n36 Fox",
        "Lands (24)\n20 Fen\n\n4 Bog",
        "Lands (24)\n20 Fen\n# on trial\n4 Bog",
        "//Lands\n20 Fen\n// 2 Moor\n4 Bog",
        "4 Fox\n4 Owl",
        "3 Owl\n" + stacks(40),
        "24 Land\n30 Spell",
        "1 Fox\n1 Owl\n2 Elk\n3 Fen",
        "2 Vault 12: Moor\n2 15 Minutes\n1 Total War\n3 Three Visits",
        '2 "Stage 2 Fox"\n4\tOwl\t(AB)\t12',
        "4 FOX\n4 OWL\n4 ELK\n4 BOG",
        "Deck (100)\n" + stacks(100, 1),
        "Commander\n1 Issa\n\n" + stacks(99, 1),
    ],
)
def test_a_clean_list_is_all_cards_and_draws_no_warning(text, warned):
    cards = [line.split()[0] for line in text.split("\n") if line[:1].isdigit()]
    found = read(text)
    assert sum(found.zones["main"].values()) + len(found.picks) == sum(map(int, cards))
    assert warned == []


@pytest.mark.parametrize(
    ("main", "side"),
    [(stacks(24), "2 Owl\n6 Elk"), (stacks(61), "15 Rat"), (stacks(65), stacks(15, name="Owl"))]
    + [(main, stacks(20, name="Owl")) for main in (stacks(60), stacks(24) + "17 Fen\n")],
)
def test_the_second_of_two_blocks_is_the_sideboard_whatever_its_stacks(main, side):
    assert read(f"{main}\n{side}").zones == read(f"{main}Sideboard\n{side}").zones


@pytest.mark.parametrize("style", ["{} - {}x", "{} ({} copies)", "{1} | {0}"])
def test_no_sign_of_the_copies_stays_in_the_name(style):
    assert read(style.format("Fox", 4)).zones == {"main": {"Fox": 4}}


def test_headings_and_totals_that_are_written_as_the_cards_are():
    assert read("Lands 20\nFen 12\nBog 8\nUnits 4\nFox 4").zones == {
        "main": {"Fen": 12, "Bog": 8, "Fox": 4}
    }
    for total in ("60 Total", "60 Karten", "60 cartes"):
        assert read(f"40 Fox\n20 Fen\n{total}").zones == {"main": {"Fox": 40, "Fen": 20}}


@pytest.mark.parametrize("style", ["//{}", "{}:", "{} (8)"])
@pytest.mark.parametrize("cost", ["2 Drops", "3-drops", "1 Mana", "CMC 2"])
def test_a_cost_in_a_heading_is_no_count(style, cost, warned):
    reading = deck(f"Lands:\n12 Fen\n{style.format(cost)}\n4 Fox\n4 Owl")
    assert (reading.tags, warned) == ({"Lands": 12, cost: 8}, [])


@pytest.mark.parametrize(
    "text",
    [
        "24 Landen\n20 Fen\n4 Bog\n\n36 Wezens\n32 Fox\n4 Owl",
        "LANDS\n20 Fen\n4 Bog\nBIG STUFF\n32 Fox\n4 Owl",
        "Pokémon: 2\n32 Fox AB 3\n4 Owl AB 4\n\nA: 1\n20 Fen AB 1\n\nB: 1\n4 Bog AB 2",
        "32 Fox\n4 Owl\n4 Bog\n\n" + "4 Fen\n" * 5,
    ],
)
def test_one_deck_of_sixty(text):
    assert read(text).zones == {"main": {"Fen": 20, "Bog": 4, "Fox": 32, "Owl": 4}}


def test_a_number_in_words_is_doubted_unless_the_deck_or_a_pool_clears_it(warned):
    read("Three Visits\n" + "Fox\n" * 39)
    read("Two of Spades\nThree of Spades")
    read("Three Visits", Format([Card("Three Visits")]))
    parse_inline("Three Visits", is_part=True)
    assert warned == []
    parse_inline("Fox, Twenty Fen")
    assert "'Twenty Fen' as one copy" in warned[0]


def test_the_games_size_clears_copies_that_run_up(warned):
    assert read("1 Fox\n2 Owl\n3 Elk", size=6).zones == read("1x Fox\n2 Owl\n3 Elk").zones
    assert warned == []


@pytest.mark.parametrize(
    "line", ["4 Fox (AB) 12 *", "4 Fox *", "4 《Fox》", "Fox, 4x", "Fox 4 copies", "4张 Fox"]
)
def test_marks_around_a_name_come_off(line, warned):
    assert (read(line).zones, warned) == ({"main": {"Fox": 4}}, [])


def test_a_sideboard_of_more_lines_than_the_deck_draws_no_warning(warned):
    found = read("40 [AB:1] Fox\nSB: 2 [AB:2] Owl\nSB: 1 [AB:3] Elk")
    assert (found.zones["side"], warned) == ({"Owl": 2, "Elk": 1}, [])


def test_a_size_without_a_format_settles_the_sideboard():
    text = Content("40 Fen\n\n15 Owl\n")
    assert deck(text, size=40).deck == {"main": {"Fen": 40}, "side": {"Owl": 15}}
    assert deck(text, size="55").deck == {"main": {"Fen": 40, "Owl": 15}}
    with pytest.raises(InputError, match="--size"):
        deck(text, size="fifty")
