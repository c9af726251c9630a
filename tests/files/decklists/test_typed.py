"""Lists typed by hand, inline lists, and the text that genfunc writes."""

from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genfunc.errors import GenfuncError, InputError, LimitError, listening
from genfunc.files.decklists import parse_decklist, parse_inline, write_decklist
from genfunc.files.names import loose
from genfunc.model import Card, Format
from genfunc.text import normalize


@pytest.fixture(autouse=True)
def said():
    remarks = []
    with listening(lambda remark: remarks.append(str(remark))):
        yield remarks


def pool(*names, **options):
    return Format(cards=[Card(name) for name in names], **options)


def zones(text, format=None):
    return parse_decklist(text, "deck.txt", format).zones


@pytest.mark.parametrize(
    "line",
    [
        *(
            "4 Fox",
            "4x Fox",
            "4X Fox",
            "4 x Fox",
            "4× Fox",
            "4xFox",
            "x4 Fox",
            "4\tFox",
            "4\xa0Fox",
        ),
        *("Fox x4", "Fox X4", "Fox ×4", "Fox x 4", "Fox 4x", "Fox (x4)", "Fox\t4", "Fox x4 #a"),
        *("- 4 Fox", "* 4x Fox", "4 Fox,", '"4 Fox"', '4 "Fox"', "4 Fox # why not", "4 Fox (ABC)"),
        *("4 [ABC#12] Fox", "4 [] Fox", "4 Fox <12> [ABC] (F)", "4 Fox (PLST) ABC-1 *F*"),
        *(
            "Fox\nfox\n2 FOX",
            "4 Fox\n0 Owl",
            "// 2 Land\n4 Fox",
            "Name: Foxes\nFormat: Old\n\n4 Fox",
        ),
    ],
)
def test_four_foxes(line):
    assert zones(line) == {"main": {"Fox": 4}}


@pytest.mark.parametrize(
    "name",
    [
        *("Vell, Mayor", "Ward: Red", "Suit (Used)", "B.F.M. (Big Furry Monster)", "1996 Champion"),
        *(
            "Safe House #29",
            "X Speed",
            "X-Saber 2",
            "+2 Mace",
            "Borrow 100,000 Arrows",
            "D/D/D King",
        ),
        *('"Lucky" Jo', "Hireling 2", "=SUM(A1)", "<b>", "[red]", "Sideboard", "Deck"),
    ],
)
def test_names_hold_all_sorts_of_things(name):
    assert zones(f"2 {name}") == {"main": {name: 2}}
    assert zones(f"2 {name} (ABC) 12 #tag") == {"main": {name: 2}}


@pytest.mark.parametrize(
    "name", ["7 Colored Fish", "Unown [A]", "Fox (ABC)", "Lands", "Ward:", "Fox x2", '"Run!"', "?"]
)
def test_the_pool_settles_a_doubtful_line(name):
    assert zones(f"{name}\n2 {name}\n3 Owl", pool(name, "Owl")) == {"main": {name: 3, "Owl": 3}}


def test_the_pool_settles_which_number_is_the_copies():
    assert zones("7 Colored Fish x2", pool("7 Colored Fish")) == {"main": {"7 Colored Fish": 2}}


def test_a_lone_type_over_cards_is_a_heading_with_a_note(said):
    assert zones("Monster\n3 Fox\nTrap\n1 Pit\n4 cards") == {"main": {"Fox": 3, "Pit": 1}}
    assert len(said) == 1 and "'Monster', 'Trap' as a heading" in said[0]


def test_the_pool_spells_names_and_leaves_unknown_ones_as_typed():
    format = pool("Salt // Smoke", "Ember Fox", "Élan’s Owl")
    text = "1 salt/smoke\n1 Salt / Smoke\n1 Salt\n2 Ember\n1 ember fox (Core Set)\nElan's Owl"
    expected = {"Salt // Smoke": 3, "Ember": 2, "Ember Fox": 1, "Élan’s Owl": 1}
    assert zones(text, format) == {"main": expected}


@pytest.mark.parametrize(
    "heading",
    [
        *("Sideboard", "SIDEBOARD:", "//Sideboard", "// Side (2)", "# sideboard", "Side Deck: 2"),
        *(
            "Sideboard (2 cards)",
            "[Sideboard]",
            "== Sideboard ==",
            "// 2 Sideboard",
            "SB:",
            "!side",
        ),
        *("**Sideboard**", "Sideboard - 2", "Réserve", "Sideboard 2", "2 SIDEBOARD"),
    ],
)
def test_sideboard_headings(heading, said):
    assert zones(f"4 Fox\n{heading}\n2 Owl") == {"main": {"Fox": 4}, "side": {"Owl": 2}}
    assert said == []


@pytest.mark.parametrize(
    "heading", ["Lands:", "Lands (24)", "Lands", "//Lands", "LANDS: 24", "Lands [24]", "24 LANDS"]
)
def test_a_types_heading_is_a_tag_and_no_sideboard(heading, said):
    deck = parse_decklist(f"4 Fox\n\n{heading}\n20 Isle\n4 Bog")
    assert deck.zones == {"main": {"Fox": 4, "Isle": 20, "Bog": 4}}
    assert ([normalize(tag) for tag in deck.tags["Isle"]], said) == (["lands"], [])


def test_types_within_a_sideboard_stay_there_until_it_is_full():
    text = "Sideboard (3)\nCreatures:\n1 Owl\nSpells:\n2 Zap\n\nLands:\n9 Isle"
    assert zones(text) == {"side": {"Owl": 1, "Zap": 2}, "main": {"Isle": 9}}


def test_only_the_second_of_exactly_two_blocks_is_the_sideboard(said):
    assert zones("# Foxes\n\n4 Fox\n\n\n2 Owl\n\n# end") == {"main": {"Fox": 4}, "side": {"Owl": 2}}
    assert len(said) == 1 and "line 6" in said[0] and "sideboard" in said[0]
    assert list(zones("4 Fox\n\n2 Owl\n\n1 Elk")) == ["main"]
    assert list(zones("Deck\n4 Fox\n\n2 Owl")) == ["main"]
    assert zones("4 Fox\n\n2 Owl\nSB: 1 Elk")["main"] == {"Fox": 4, "Owl": 2}


def test_a_title_is_never_taken_for_the_whole_main_deck(said):
    assert zones("My Foxes\n\n4 Fox\n2 Owl") == {"main": {"Fox": 4, "Owl": 2}}
    assert said == ["deck.txt, line 1: took 'My Foxes' as a title. For a card, put `1` before it."]


def test_a_bare_line_among_counted_ones_is_a_card_with_a_warning(said):
    assert zones("4 Fox\nOwl") == {"main": {"Fox": 4, "Owl": 1}}
    assert "line 2" in said[0]


def test_a_format_lends_its_zones_and_choices():
    format = pool("Fox", zones=["draw", "sideboard", "vault"], choices={"hero": ["Mage", "Monk"]})
    deck = parse_decklist("Hero: mage\n1 Fox\nSB: 2 Fox\nVault:\n3 Fox", "deck.txt", format)
    assert deck.zones == {"draw": {"Fox": 1}, "sideboard": {"Fox": 2}, "vault": {"Fox": 3}}
    assert deck.picks == {"hero": ("Mage",)}
    assert parse_decklist("Hero\nMonk\n\n1 Fox", "deck.txt", format).picks == {"hero": ("Monk",)}


@pytest.mark.parametrize(
    "line",
    [
        *("???", "4", "4x", "-1 Fox", "1.5 Fox", "1. Fox", "4Fox", "4,Fox", "Fox,4", "Fox = 4"),
        *("Fox: 4", "Fox (4)", "Fox x-1", "4 Fox, 2 Elk", "https://example.org/deck", "4 #tag"),
        *("9" * 30 + " Fox", "2-3 Fox", "2 Fox x2", "Deck: 2 Fox", "- 4"),
    ],
)
def test_a_line_that_is_not_understood_is_named(line):
    with pytest.raises(InputError, match=r"deck\.txt, line 2: cannot read") as caught:
        zones(f"3 Owl\n{line}")
    assert line in str(caught.value)


def test_errors_come_together():
    with pytest.raises(InputError, match=r"(?s)2 errors.*line 1.*line 3"):
        zones("???\n3 Owl\n!!!")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "holds no cards"),
        ("# only a comment", "holds no cards"),
        ("Cost,Name\n4,Fox", "a table with no column of copies"),
        ('{"main": {"Fox": 4}', "not valid JSON"),
        ('name = "Draft"\nrules = ["size = 3"]', "a format file"),
        ("4 Fox\n1 \x1b[31mOwl", "line 2 has the control character"),
        ("Deck\n4 Fox\n\nDeck\n2 Owl", "second deck"),
        ("About\nName Foxes\n4 Fox", "line 3"),
        (4, "must be text"),
    ],
)
def test_what_is_no_decklist(text, complaint):
    with pytest.raises(InputError, match=complaint):
        zones(text)


@pytest.mark.parametrize("text", ["1 Fox\n" * 10**6, "1 " + "Fox " * 300], ids=["size", "line"])
def test_limits(text):
    with pytest.raises(LimitError, match="limit"):
        zones(text)


def test_an_inline_list():
    text = """24 Land,4x Bolt #burn #red, 2 "Vell, Mayor" #hero, 1 'Jo, Jr', 3 Jo's Plan, Owl x2,
        m Maester, 1,000 Rat, 2 land, 1 “Elk, Old”,"""
    deck = parse_inline(text, {"M": 0})
    assert deck.zones["main"] == {
        **{"Land": 26, "Bolt": 4, "Vell, Mayor": 2, "Jo, Jr": 1, "Jo's Plan": 3, "Owl": 2},
        **{"Maester": 0, "Rat": 1000, "Elk, Old": 1},
    }
    assert deck.tags == {"Bolt": ("burn", "red"), "Vell, Mayor": ("hero",)}


def test_an_unquoted_comma_draws_a_warning(said):
    assert parse_inline("Land, Land, Bolt").zones == {"main": {"Land": 2, "Bolt": 1}}
    assert said == []
    parse_inline("2 Vell, Mayor")
    assert "'Mayor'" in said[0]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("m Maester", "--set m=N"),
        ("half Maester", "whole number"),
        ("minus Maester", "whole number"),
        ("word Maester", "whole number"),
        ("-1 Fox", "'-1 Fox'"),
        ("2.5 Fox", r"'2\.5 Fox'"),
        ("24, 4 Fox", "'24'"),
        ("24 Land; 4 Fox", "Put a comma"),
        ("24 Land 4 Fox", "Put a comma"),
        ("24 Land #mana 4 Fox", "Put a comma"),
        ('2 "Vell, Mayor', "left open"),
        ("Fox:4", "Write the copies"),
        ("decks/fox.txt", "no such file"),
        (" , ", "holds no cards"),
    ],
)
def test_bad_inline_lists(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_inline(text, {"half": Fraction(1, 2), "minus": -1, "word": "many"})


def test_a_written_deck_looks_like_a_players():
    text = write_decklist(
        {"main": {"Fox 2": 4, "Owl (ABC)": 1}, "side": {"Elk": 2}}, {"hero": "Mage"}
    )
    assert text == 'Pick hero = Mage\n\nDeck\n4 Fox 2\n1 "Owl (ABC)"\n\nSideboard\n2 Elk\n'
    assert zones(write_decklist({"main": {}, "side": {}})) == {}


PIECES = [
    *[
        "0",
        "4",
        "12",
        "x",
        "X",
        "Fox",
        "Deck",
        "Sideboard",
        "Commander",
        "About",
        "Name",
        "Lands",
        "Event",
        "Plots",
        "Pokémon",
        "Total",
    ],
    *[
        "Pick",
        "Energy",
        "PH",
        "ABC",
        "SB:",
        "cards",
        "AAE",
        "influence",
        "spent",
        "main",
        "<Deck>",
        "</Deck>",
        "<Cards/>",
    ],
    *" \n\n\t#/()[]{}*^\"'\\,;:=-•!’é",
    *(" ", " ", "  ", " // ", "(min ", "Packs:", "# 1x (1) "),
]
RESERVED = ("all", "size", "and", "or", "not", "implies")
pieces = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)
names = (pieces | st.text(min_size=1, max_size=8)).map(str.strip).filter(normalize)
words = (
    st.sampled_from(["main", "side", "deck", "sideboard", "commander", "tokens", "Main"]) | names
)


@settings(max_examples=250)
@given(
    st.lists(names, min_size=1, max_size=4, unique_by=loose),
    st.lists(
        words.filter(lambda w: normalize(w) not in RESERVED),
        min_size=3,
        max_size=3,
        unique_by=normalize,
    ),
    names,
)
def test_a_written_deck_reads_back(cards, declared, option):
    first, second, choice = declared
    deck = {first: dict.fromkeys(cards, 2), second: {cards[0]: 1}}
    format = pool(*cards, zones=[first, second], choices={choice: [option]})
    read = parse_decklist(write_decklist(deck, {choice: option}), "deck.txt", format)
    assert (read.zones, read.picks, read.tags) == (deck, {choice: (option,)}, {})
    alone = zones(write_decklist({"main": deck[first]}))
    assert [normalize(name) for name in alone["main"]] == [normalize(name) for name in cards]


SAMPLES = [
    path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).with_name("samples").iterdir())
]


@st.composite
def damaged(draw):
    """A sample with a stretch of it replaced."""
    text = draw(st.sampled_from(SAMPLES))
    start = draw(st.integers(0, len(text)))
    return (
        text[:start] + draw(pieces | st.text(max_size=3)) + text[start + draw(st.integers(0, 30)) :]
    )


@settings(max_examples=600)
@given(damaged() | st.lists(pieces).map("\n".join) | st.text(st.characters()))
def test_any_text_gives_a_deck_or_an_error(text):
    format = pool("Ember Fox", "Deck", "4", choices={"leader": {"from": "all"}, "hero": ["Mage"]})
    for read in (
        lambda: parse_decklist(text),
        lambda: parse_decklist(text, "deck.txt", format),
        lambda: parse_inline(text, {"x": 2}),
    ):
        try:
            deck = read()
        except GenfuncError as error:
            assert str(error).encode()
        else:
            assert all(
                name and n >= 0 for cards in deck.zones.values() for name, n in cards.items()
            )
