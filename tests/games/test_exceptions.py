"""The cards that change a deck's rules, in each game but Magic. Their names or ids are real."""

import json
from itertools import product
from math import comb

import pytest

import genfunc as gf
from tests.games.totals import copies, decks_of, lines, ways


def minion(name, card_class="NEUTRAL", rarity="LEGENDARY", **more):
    card = {"name": name, "type": "MINION", "cardClass": card_class, "rarity": rarity}
    return {"id": name, "set": "CORE"} | card | more


YETIS = [minion(f"Yeti {i}", rarity="COMMON") for i in range(20)]


def yetis(number):
    return lines(2, [f"Yeti {i}" for i in range(number // 2)]) + lines(
        1, ["Yeti 19"] if number % 2 else []
    )


def test_a_prince_makes_the_deck_40(game, broken):
    format = game("hearthstone/constructed", [*YETIS, minion("Prince", id="REV_018")])
    assert gf.count(format) == 11 * (decks_of(30, [2] * 20) + decks_of(39, [2] * 20))
    assert broken(format, "Class: Mage\n1 Prince\n" + yetis(39)) == []
    assert len(broken(format, "Class: Mage\n1 Prince\n" + yetis(29))) == 1


def test_a_fabled_card_brings_two_that_the_database_lacks(game, broken):
    format = game("hearthstone/constructed", [*YETIS, minion("Spy", "ROGUE", id="TIME_875")])
    plain, fabled = decks_of(30, [2] * 20), decks_of(27, [2] * 20)
    assert gf.count(format) == 11 * plain + fabled
    owned = {card["name"]: 2 for card in YETIS}
    assert gf.count(format, owned=owned) == 11 * plain
    assert gf.count(format, owned=owned | {"Spy": 1}) == 11 * plain + fabled
    deck = "Class: Rogue\n1 King Llane\n1 The Kingslayers\n"
    assert broken(format, deck + "1 Spy\n" + yetis(27)) == []
    assert len(broken(format, deck + yetis(28))) == 1


def test_a_tourist_lets_in_one_class_of_one_set(game, broken):
    island = {"set": "ISLAND_VACATION"}
    cards = [
        minion("To Druid", "WARRIOR", id="VAC_340", **island),
        minion("To Mage", "DRUID", id="VAC_519", **island),
        minion("Palm", "DRUID", "COMMON", **island),
        minion("Oak", "DRUID", "COMMON"),
        minion("Wave", "MAGE", "COMMON", **island),
    ]
    format = game("hearthstone/constructed", YETIS + cards, parameters={"hero": "Warrior"})
    assert gf.count(format) == decks_of(30, [2] * 20) + decks_of(29, [2] * 21)
    assert broken(format, "1 To Druid\n1 Palm\n" + yetis(28)) == []
    for names in (("To Druid", "Oak"), ("To Druid", "Wave"), ("To Druid", "To Mage"), ["Palm"] * 2):
        assert broken(format, lines(1, names) + yetis(28))


def test_a_band_is_judged_with_the_deck(game, broken):
    cards = [minion("Manager", id="ETC_080"), minion("Oak", "DRUID")]
    cards.append(minion("New", text="<b>Fabled</b>. <b>Rush</b>"))
    format = game("hearthstone/constructed", YETIS + cards, parameters={"hero": "Mage"})
    deck = "Deck\n1 Manager\n" + yetis(29)
    assert broken(format, deck + "\nSideboard\n2 Yeti 17\n1 Yeti 18") == []
    for band in ("1 Oak", "1 Yeti 0", "2 Yeti 17\n2 Yeti 18"):
        assert len(broken(format, f"{deck}\nSideboard\n{band}")) == 1
    assert len(gf.validate(format, deck).unchecked) == 1
    assert len(gf.validate(format, deck.replace("Manager", "New")).unchecked) == 1


def test_names_that_are_treated_as_one_share_a_limit(game, broken):
    cards = [
        {"name": f"Imp {i}", "desc": 'This is always treated as an "Imp" card.'} for i in range(13)
    ]
    treated = '(This card\'s name is always treated as "Bay".)\r\nDraw a card.'
    cards += [{"name": "Bay", "desc": ""}, {"name": "Old Bay", "desc": treated}]
    pool = [{"id": i, "type": "Spell Card", **card} for i, card in enumerate(cards, 1)]
    format = game("yugioh/advanced", pool, rule="side = 0")
    table = ways([*[copies(3)] * 13, [(a + b,) for a in range(4) for b in range(4 - a)]], (60,))
    assert gf.count(format) == sum(n for (size,), n in table.items() if size >= 40)
    deck = lines(3, [f"Imp {i}" for i in range(13)]) + "2 Bay\n"
    assert (broken(format, deck + "1 Old Bay"), len(broken(format, deck + "2 Old Bay"))) == ([], 1)


def test_lorcana_takes_bans_and_rotation_from_its_database(game, broken):
    def card(name, core, infinity, color="Amber"):
        formats = {"Core": {"allowed": core}, "Infinity": {"allowed": infinity}}
        return {"fullName": name, "color": color, "allowedInFormats": formats}

    cards = [card("Pup", True, True) | {"maxCopiesInDeck": 99}, card("Old", False, True)]
    cards += [card("Banned", False, False), card("Again", False, True), card("Again", True, True)]
    cards.append(card("Pair", True, True, "Ruby-Steel"))
    assert gf.count(game("lorcana/constructed", cards)) == 25
    assert gf.count(game("lorcana/constructed", cards, parameters={"format": "core"})) == 5
    assert len(broken(game("lorcana/constructed", cards), "59 Pup\n1 Banned")) == 1
    lean = [{"fullName": "Pup", "color": "Amber", "maxCopiesInDeck": 99}]
    assert not gf.validate(game("lorcana/constructed", lean), "60 Pup").unchecked
    assert gf.validate(
        game("lorcana/constructed", lean), "60 Pup", parameters={"format": "Core"}
    ).unchecked


def printing(id, name, supertype, subtype, mark=None, **more):
    card = {"id": id, "number": id.partition("-")[2], "name": name, "supertype": supertype}
    return (
        card
        | {"subtypes": [subtype], "regulationMark": mark, "legalities": {"standard": "Legal"}}
        | more
    )


POKEMON = [
    printing("old-1", "Fox", "Pokémon", "Basic", "F", hp="50"),
    printing("old-2", "Fox", "Pokémon", "Basic", "F", hp="60"),
    printing("old-3", "Net", "Trainer", "Item"),
    printing("old-4", "Metal Energy", "Energy", "Basic"),
    printing("old-5", "Metal Energy", "Energy", "Special", "D"),
    printing("old-6", "Call", "Trainer", "Supporter", "D"),
    printing("new-1", "Fox", "Pokémon", "Basic", "H", hp="60"),
    printing("new-3", "Net", "Trainer", "Item", "G"),
    printing("new-4", "Basic Metal Energy", "Energy", "Basic"),
    printing("new-5", "Magnet {M} Energy", "Energy", "Special", "J"),
    printing("new-6", "Call (Vell)", "Trainer", "Supporter", "I"),
]


@pytest.fixture
def pokemon(game, tmp_path):
    (tmp_path / "sets").mkdir()
    sets = [{"id": "old", "ptcgoCode": "AAA"}, {"id": "new", "ptcgoCode": "BBB"}]
    (tmp_path / "sets" / "en.json").write_text(json.dumps(sets))
    return game("pokemon/standard", POKEMON)


def test_regulation_marks_decide_and_spellings_are_one_card(pokemon):
    assert gf.count(pokemon) == 4 * 5 * 5  # The newer Fox, Call and Magnet Energy.
    assert gf.count(pokemon, define={"current": "regulationMark in (G, H)"}) == 4 * 5


@pytest.mark.parametrize(
    ("cards", "faults"),
    [
        ("2 Fox AAA 2\n2 Fox BBB 1\n4 Call (Vell) BBB 6\n52 Basic {M} Energy ZZZ 8", 0),
        ("4 Fox BBB 001\n4 Magnet Metal Energy BBB 5\n52 Metal Energy AAA 4", 0),
        ("4 Fox AAA 1\n56 Metal Energy ZZZ 8", 1),
        ("4 Fox BBB 1\n1 Net AAA 3\n55 Metal Energy ZZZ 8", 1),
        ("4 Fox BBB 1\n3 Call (Vell) BBB 6\n2 Call AAA 6\n51 Metal Energy ZZZ 8", 1),
    ],
)
def test_a_pokemon_list_names_printings_by_set_code(pokemon, broken, cards, faults):
    assert len(broken(pokemon, cards)) == faults


def corp(title, type_code, faction="nbn", cost=0, **more):
    card = {"title": title, "side_code": "corp", "faction_code": faction, "type_code": type_code}
    return card | {"faction_cost": cost, "deck_limit": 3} | more


def identity(title, limit, faction="nbn", size=10, **more):
    return corp(title, "identity", faction, influence_limit=limit, minimum_deck_size=size, **more)


def test_alliance_cards_are_free_under_their_conditions(game, broken):
    cards = [
        identity("Tower", 7, size=15),
        corp("Plan", "agenda", agenda_points=4, deck_limit=2),
        corp("Wall", "ice", deck_limit=17),
        corp("Koi", "asset", "jinteki", 1, deck_limit=7),
        corp("Elder", "operation", "jinteki", 3, keywords="Alliance - Executive"),
        corp("Mumba Temple", "asset", "neutral-corp", 2, keywords="Alliance"),
        corp("Mumbad Virtual Tour", "upgrade", "neutral-corp", 2, keywords="Alliance"),
    ]
    free = paid = 0
    for wall, koi, elder, temple, tour in product(range(18), range(8), *[range(4)] * 3):
        if 15 <= 2 + wall + koi + elder + temple + tour <= 19:
            cost = 3 * elder * (koi < 6) + 2 * temple * (wall > 15) + 2 * tour * (koi + temple < 7)
            free += koi + cost <= 7
            paid += koi + 3 * elder + 2 * temple + 2 * tour <= 7
    format = game("netrunner/corp", cards)
    assert (gf.count(format), gf.count(format, parameters={"discounts": 1})) == (paid, free)
    deck = "Identity: Tower\n\n2 Plan\n7 Wall\n3 Elder\n{} Koi"
    assert (broken(format, deck.format(6)), len(broken(format, deck.format(5)))) == ([], 1)


def test_identities_with_rules_of_their_own(game, broken):
    cards = [
        identity("Ampère: Parts", None, "neutral-corp", 3),
        identity("Custom Biotics: A", 9, size=3),
    ]
    cards += [corp(f"Plan {i}", "agenda", agenda_points=1) for i in range(3)]
    format = game("netrunner/corp", [*cards, corp("Koi", "asset", "jinteki", 5)])
    deck = "Identity: Ampère: Parts\n\n1 Plan 0\n1 Plan 1\n"
    assert broken(format, deck + "1 Koi") == []
    assert len(broken(format, deck + "2 Koi")) == len(broken(format, deck + "1 Plan 2")) == 1
    assert len(broken(format, "Identity: Custom Biotics: A\n\n2 Plan 0\n1 Koi")) == 1
    cards = [
        identity("The Professor: B", 1, "shaper", 2),
        identity("Nova Initiumia: C", None, "none", 2),
    ]
    cards += [
        corp("Saw", "program", cost=1),
        corp("Axe", "program", cost=4),
        corp("Run", "event", cost=2),
    ]
    format = game("netrunner/runner", [card | {"side_code": "runner"} for card in cards])
    assert gf.count(format, parameters={"leader": "The Professor: B"}) == 2
    assert gf.count(format, parameters={"leader": "Nova Initiumia: C"}) == 3


def thrones(*rows):
    keys = ("name", "type_code", "faction_code", "deck_limit", "traits", "is_loyal", "pack_code")
    rows = [
        *((f"Plot {i}", "plot", "neutral", 2) for i in range(8)),
        *((f"Ruse {i}", "plot", "neutral", 2, "Scheme.") for i in range(5)),
        ("Wolf", "character", "stark", 99),
        *rows,
    ]
    return [{"code": f"{i:05}", **dict(zip(keys, row, strict=False))} for i, row in enumerate(rows)]


SEVEN_PLOTS = lines(1, [f"Plot {i}" for i in range(7)])


def thrones_list(agendas, cards, plots=SEVEN_PLOTS):
    picks = "".join(f"Agenda: {name}\n" for name in agendas)
    return f"Faction: stark\n{picks}\nPlots\n{plots}\nDeck\n{cards}"


AGENDAS = ["Fealty", "Alliance", "The Conclave", '"The Rains of Castamere"', "The Wars To Come"]
THRONES = thrones(
    *((name, "agenda", "neutral", 1) for name in [*AGENDAS, "Unheard Of"]),
    *((f"Banner of the {name}", "agenda", "neutral", 1, "Banner.") for name in ("Lion", "Rose")),
    ("Guard", "character", "neutral", 99),
    ("Lion", "character", "lannister", 99),
    ("Imp", "character", "lannister", 3, "Maester.", True),
    ("Sage", "character", "tyrell", 99, "Ally. Maester."),
    ("Drafted", "character", "neutral", 3, "", False, "VDS"),
)
BANNERS = ["Banner of the Lion", "Banner of the Rose"]


@pytest.mark.parametrize(
    ("agendas", "legal", "illegal"),
    [
        ([], "60 Wolf", ["59 Wolf\n1 Lion", "59 Wolf\n1 Drafted"]),
        (["Fealty"], "45 Wolf\n15 Guard", ["44 Wolf\n16 Guard"]),
        (BANNERS[:1], "48 Wolf\n12 Lion", ["49 Wolf\n11 Lion", "48 Wolf\n11 Lion\n1 Imp"]),
        (["The Conclave"], "48 Wolf\n12 Sage", ["49 Wolf\n11 Sage", "47 Wolf\n12 Sage\n1 Lion"]),
        (
            ["Alliance", *BANNERS],
            "51 Wolf\n12 Lion\n12 Sage",
            ["50 Wolf\n12 Lion\n12 Sage", "51 Wolf\n24 Lion"],
        ),
    ],
)
def test_agendas_change_the_draw_deck(game, broken, agendas, legal, illegal):
    format = game("agot/joust", THRONES)
    assert broken(format, thrones_list(agendas, legal)) == []
    assert all(len(broken(format, thrones_list(agendas, cards))) == 1 for cards in illegal)


def test_agendas_change_the_plots_and_are_counted_on_request(game, broken):
    format = game("agot/joust", THRONES, parameters={"faction": "stark"})
    seven, ruses = (
        lines(1, [f"Plot {i}" for i in range(7)]),
        lines(1, [f"Ruse {i}" for i in range(5)]),
    )
    assert broken(format, thrones_list(AGENDAS[3:4], "60 Wolf", seven + ruses)) == []
    assert (
        broken(format, thrones_list(AGENDAS[4:], "60 Wolf", seven + "2 Plot 7\n1 Plot 0\n")) == []
    )
    assert broken(format, thrones_list(AGENDAS[3:4], "60 Wolf"))
    assert broken(format, thrones_list(BANNERS, "36 Wolf\n12 Lion\n12 Sage"))
    assert gf.validate(format, thrones_list(["Unheard Of"], "60 Wolf")).unchecked
    plot_decks = 1716 + 6 * 1716  # Of 13 plots, 7 different ones, or 6 with one twice.
    assert gf.count(format) == 61 * plot_decks
    assert gf.count(format, parameters={"agenda": "Fealty"}) == 16 * plot_decks
    assert gf.count(format, parameters={"agenda": "Alliance"}) == 76 * plot_decks


def test_a_names_limit_is_the_least_among_the_cards_in_the_deck(game, broken):
    format = game("agot/joust", thrones(*(("Crown", "attachment", "stark", n) for n in (1, 3))))
    assert broken(format, thrones_list([], "57 Wolf\n3 Crown (00015)")) == []
    assert len(broken(format, thrones_list([], "58 Wolf\n1 Crown (00014)\n1 Crown (00015)"))) == 1


def test_a_zone_that_is_only_judged_is_no_part_of_a_count(game):
    format = game("hearthstone/constructed", YETIS, parameters={"hero": "Mage"})
    assert gf.count(format, physical=True) == comb(40, 30)
    assert gf.count(format, rule="side >= 1") == 0
    deck = next(gf.decks(format, start=7))
    assert list(deck) == ["main"]
    assert gf.validate(format, deck, index=True).index == 7
