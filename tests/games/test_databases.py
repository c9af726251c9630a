"""Each bundled game's plain rules, on invented cards in its database's shape."""

import json
from itertools import combinations

import pytest

import genfunc as gf
from genfunc.errors import InputError
from tests.games.totals import copies, decks_of, lines, shared, ways


@pytest.mark.parametrize("name", [name for name in gf.formats() if "summoner" not in name])
def test_without_a_pool_a_game_says_which_file_to_get_and_where(name):
    with pytest.raises(InputError, match=r"--pool FILE.*https://"):
        gf.count(name)


ANY_NUMBER = "A deck can have any number of cards named Rat Pack."
SEVEN = "A deck can have up to seven cards named Miners."
LEADS = "Sage can be your commander."
# Name, the type of each face, colours, text, and status in Vintage and in Commander.
MAGIC = [
    ("Meadow", ["Basic Land — Plains"], "W", "", "legal", "legal"),
    ("Snowy Bog", ["Basic Snow Land — Swamp"], "B", "", "legal", "legal"),
    ("Ember Fox", ["Creature — Fox"], "W", "", "legal", "legal"),
    ("Rat Pack", ["Creature — Rat"], "B", ANY_NUMBER, "legal", "legal"),
    ("Miners", ["Creature — Dwarf"], "", SEVEN, "legal", "legal"),
    ("Old Jewel", ["Artifact"], "", "", "restricted", "banned"),
    ("Wager", ["Legendary Creature — Imp"], "B", "", "banned", "banned"),
    ("Vell, Mayor", ["Legendary Creature — Human"], "W", "", "legal", "legal"),
    ("Sage", ["Legendary Planeswalker — Sage"], "WB", LEADS, "not_legal", "legal"),
    ("Abbey // Demon", ["Land", "Legendary Creature — Demon"], "B", "", "legal", "legal"),
]


def scryfall():
    cards = []
    for name, types, colors, text, vintage, commander in MAGIC:
        faces = [{"type_line": each, "oracle_text": text} for each in types]
        cards.append(
            {
                "name": name,
                "layout": "normal",
                "type_line": " // ".join(types),
                "color_identity": list(colors),
                "legalities": {"vintage": vintage, "commander": commander},
                **({"card_faces": faces} if len(faces) > 1 else {"oracle_text": text}),
            }
        )
    statuses = {"vintage": "not_legal", "commander": "not_legal"}
    return [
        *cards,
        {**cards[2], "layout": "token", "color_identity": ["G"], "legalities": statuses},
    ]


def mtgjson():
    data = {}
    for name, types, colors, text, vintage, commander in MAGIC:
        statuses = {"vintage": vintage.title(), "commander": commander.title()}
        legalities = {key: value for key, value in statuses.items() if value != "Not_Legal"}
        card = {"name": name, "colorIdentity": list(colors), "text": text, "legalities": legalities}
        data[name] = [{**card, "type": each} for each in types]
    return {"meta": {"version": "5"}, "data": data}


@pytest.mark.parametrize("database", [scryfall, mtgjson])
def test_magic_constructed(game, broken, database):
    format = game("magic/constructed", database(), parameters={"format": "vintage"})
    table = ways([shared(cap, 2) for cap in (62, 62, 4, 62, 7, 1, 4, 4)], (60, 2))
    assert gf.count(format, parameters={"sideboard": 2}) == sum(table[60, s] for s in range(3))
    deck = (
        "Deck\n20 Meadow\n30 Rat Pack\n7 Miners\n1 Old Jewel\n2 Ember Fox\n1 Abbey\n\nSideboard\n"
    )
    assert broken(format, deck + "2 Ember Fox") == []
    for extra in ("3 Ember Fox", "1 Old Jewel", "1 Miners", "1 Wager", "1 Sage", "16 Meadow"):
        assert len(broken(format, deck + extra)) == 1
    with pytest.raises(InputError, match="vintage"):
        gf.count(format, parameters={"format": "vintge"})


@pytest.mark.parametrize("database", [scryfall, mtgjson])
def test_magic_commander(game, broken, database):
    format = game("magic/commander", database())
    vell, sage = decks_of(99, [99, 1, 7]), decks_of(99, [99, 99, 1, 99, 7, 1, 1])
    assert gf.count(format) == vell + sage
    deck = "Commander\n1 Vell, Mayor\n\nDeck\n97 Meadow\n1 Ember Fox\n"
    assert broken(format, deck + "1 Miners") == []
    for extra in ("1 Ember Fox", "1 Rat Pack", "1 Vell, Mayor", "1 Old Jewel", "2 Miners"):
        assert len(broken(format, deck + extra)) == 1


def test_magic_on_a_pool_with_only_the_needed_fields(game):
    card = {"color_identity": [], "legalities": {"standard": "legal", "commander": "legal"}}
    pool = [
        {"name": "Waste", "type_line": "Basic Land", **card},
        {"name": "Golem", "type_line": "Legendary Artifact Creature", **card},
    ]
    assert gf.count(game("magic/constructed", pool, parameters={"sideboard": 0})) == 5
    assert gf.count(game("magic/commander", pool)) == 1


def hearthstone(special):
    neutral = {"type": "MINION", "cardClass": "NEUTRAL", "rarity": "COMMON", "set": "CORE"}
    cards = [{"name": f"Yeti {i}"} for i in range(16)] + special
    return [{"dbfId": 100 + i, "collectible": True, **neutral, **c} for i, c in enumerate(cards)]


def test_hearthstone(game, broken):
    knight = {"cardClass": "DEATHKNIGHT"}
    special = [
        {"name": "King", "rarity": "LEGENDARY"},
        {"name": "King", "type": "HERO", "cardClass": "MAGE", "set": "HERO_SKINS"},
        {"name": "Plain Hero", "type": "HERO", "rarity": "FREE", "cardClass": "MAGE"},
        {"name": "Lich", "type": "HERO", "rarity": "LEGENDARY", "cardClass": "MAGE"},
        {"name": "Wand", "type": "WEAPON", "classes": ["MAGE", "ROGUE"]},
        {"name": "Gore", **knight, "runeCost": {"blood": 2, "frost": 0, "unholy": 0}},
        {"name": "Rime", **knight, "runeCost": {"blood": 0, "frost": 2, "unholy": 0}},
    ]
    format = game("hearthstone/constructed", hearthstone(special))
    plain, one, mage = (decks_of(30, [2] * 16 + [1] + own) for own in ([], [2], [2, 1]))
    assert gf.count(format) == 8 * plain + mage + one + (2 * one - plain)
    deck = "Class: Mage\n" + lines(2, [f"Yeti {i}" for i in range(14)])
    assert broken(format, deck + "1 Lich\n1 Wand") == []
    for extra in ("2 King", "2 Gore", "1 Plain Hero\n1 King", "1 King"):
        assert len(broken(format, deck + extra)) == 1
    assert gf.count(game("hearthstone/constructed", hearthstone([]))) == 11 * decks_of(30, [2] * 16)


def yugioh(special):
    cards = [{"name": f"Imp {i}", "type": "Effect Monster"} for i in range(14)] + special
    return {
        "data": [
            {"id": i, "card_images": [{"id": i}, {"id": 900 + i}], **c}
            for i, c in enumerate(cards, 1)
        ]
    }


def test_yugioh(game, broken):
    statuses = ["Semi-Limited", "Limited", "Banned", "Forbidden"]
    special = [{"name": s, "type": "Spell Card", "banlist_info": {"ban_tcg": s}} for s in statuses]
    special += [{"name": "Hydra", "type": "XYZ Monster"}, {"name": "Sheep", "type": "Token"}]
    format = game("yugioh/advanced", yugioh(special))
    cards = [shared(cap, 15) for cap in [3] * 14 + [2, 1]] + [[(0, s) for _, s in shared(3, 3)]]
    assert gf.count(format) == sum(
        n for (main, _), n in ways(cards, (60, 15)).items() if main >= 40
    )
    main = "#main\n" + "".join(f"{i}\n" * 3 for i in range(1, 14)) + "16\n"
    assert broken(format, main + "#extra\n19\n!side\n919\n14\n") == []
    for rest in ("19\n", "17\n", "18\n", "20\n", "#extra\n14\n", "!side\n16\n", "!side\n901\n"):
        assert len(broken(format, main + rest)) == 1
    table = ways([shared(3, 15)] * 14, (60, 15))
    expected = sum(n for (main, _), n in table.items() if main >= 40)
    assert gf.count(game("yugioh/advanced", yugioh([]))) == expected


def pokemon(name, supertype, *subtypes, legal=True):
    legalities = {"unlimited": "Legal"} | ({"standard": "Legal"} if legal else {})
    return {"name": name, "supertype": supertype, "subtypes": subtypes, "legalities": legalities}


def test_pokemon(game, broken):
    first = [
        pokemon("Ember Fox ex", "Pokémon", "Basic", "ex"),
        pokemon("Basic Water Energy", "Energy", "Basic"),
    ]
    second = [
        pokemon("Ember Fox ex", "Pokémon", "Basic", legal=False),
        pokemon("Moss Owl", "Pokémon", "Stage 1"),
        pokemon("Great Net", "Trainer", "Item", "ACE SPEC"),
        pokemon("Odd Energy", "Energy", "Special", "ACE SPEC"),
        pokemon("Old Rope", "Trainer", "Item", legal=False),
    ]
    format = game("pokemon/standard", json.dumps(first) + json.dumps(second))
    assert gf.count(format) == 4 * 5 * 3  # 1 to 4 foxes, 0 to 4 owls, at most one ACE SPEC.
    deck = "Pokémon: 1\n4 {} ABC 1\n\nTrainer: 1\n1 {} ABC 2\n\n"
    deck += "Energy: 1\n55 Basic {{W}} Energy AAA 3\n"
    assert broken(format, deck.format("Ember Fox ex", "Great Net")) == []
    for cards in (("Moss Owl", "Great Net"), ("Ember Fox ex", "Old Rope"), ("Ember Fox ex",) * 2):
        assert len(broken(format, deck.format(*cards))) == 1
    assert gf.count(game("pokemon/standard", first)) == 4


def test_lorcana(game, broken):
    inks = ["Amber", "Ruby", "Steel"]
    cards = [
        {"name": ink, "fullName": f"{ink} - No. {i}", "color": ink}
        for ink in inks
        for i in range(8)
    ]
    plain = game("lorcana/constructed", {"metadata": {}, "sets": {}, "cards": cards})
    assert gf.count(plain) == 3 * decks_of(60, [4] * 16)
    cards += [
        {"name": "Pair", "fullName": "Pair", "color": "Amber-Ruby", "colors": ["Amber", "Ruby"]},
        {"name": "Pup", "fullName": "Pup - Many", "color": "Amber", "maxCopiesInDeck": 99},
        {"name": "Boss", "fullName": "Boss - Quest", "color": ""},
    ]
    format = game("lorcana/constructed", {"metadata": {}, "sets": {}, "cards": cards})
    pairs = sum(decks_of(60, [4] * 16 + own) for own in ([4, 60], [60], []))
    assert gf.count(format) == pairs - decks_of(60, [4] * 8 + [60])  # All-Amber is in two pairs.
    deck = "58 Pup - Many\n2 Steel - No. 1\n"
    assert broken(format, deck + "1 Amber - No. 2") == []
    for extra in ("1 Pair", "3 Steel - No. 1", "1 Boss - Quest"):
        assert len(broken(format, deck + extra)) == 1


NETRUNNER = """\
name,side,faction,type,deck_limit,influence,agenda_points,minimum_deck_size,influence_limit
Vell Corp: Watching,corp,nbn,identity,1,,,10,4
Draft Corp,corp,neutral-corp,identity,1,,,10,
Own Plan,corp,nbn,agenda,3,,2,,
Open Plan,corp,neutral-corp,agenda,3,1,1,,
Their Plan,corp,jinteki,agenda,3,,2,,
Wall,corp,nbn,ice,6,2,,,
Fund,corp,neutral-corp,operation,3,0,,,
Trap,corp,jinteki,asset,3,2,,,
Jo: Lucky,runner,shaper,identity,1,,,6,3
Rig,runner,shaper,hardware,3,4,,,
Gamble,runner,neutral-runner,event,3,0,,,
Heist,runner,criminal,event,3,2,,,
"""


def netrunnerdb():
    names = {"name": "title", "influence": "faction_cost"}
    names |= {key: f"{key}_code" for key in ("side", "faction", "type")}
    header, *rows = (line.split(",") for line in NETRUNNER.splitlines())
    cards = [zip(header, row, strict=True) for row in rows]
    return {
        "data": [
            {names.get(k, k): int(v) if v.isdigit() else v or None for k, v in card}
            for card in cards
        ]
    }


@pytest.mark.parametrize("database", [NETRUNNER, netrunnerdb()], ids=["spreadsheet", "JSON"])
def test_netrunner(game, broken, database):
    corp, runner = game("netrunner/corp", database), game("netrunner/runner", database)
    cards = [copies(3, 0, 2), copies(3, 1, 1), copies(6, 0, 0), copies(3, 0, 0), copies(3, 2, 0)]
    table = ways(cards, (14, 4, 7))
    assert gf.count(corp) == sum(
        n for (size, _, points), n in table.items() if size >= 10 and points >= 6
    )
    deck = "Identity\nVell Corp: Watching\n\nDeck\n2 Own Plan\n6 Wall\n"
    assert broken(corp, deck + "2 Open Plan\n1 Trap") == []
    for extra in ("2 Open Plan\n2 Trap", "1 Their Plan\n1 Fund", "2 Fund", "1 Own Plan\n1 Gamble"):
        assert len(broken(corp, deck + extra)) == 1
    assert gf.count(runner) == decks_of(6, [3, 3, 1])
    deck = "Mine\nJo: Lucky (Core Set)\n\nHardware (3)\n3x Rig (Core Set)\n\nEvent ({})\n"
    assert broken(runner, deck.format(4) + "3x Gamble (Core Set)\n1x Heist (Core Set) ••") == []
    assert (
        len(broken(runner, deck.format(4) + "2x Gamble (Core Set)\n2x Heist (Core Set) ••••")) == 1
    )


def test_a_game_of_thrones(game, broken):
    rows = [(f"Guard {i}", "character", "neutral", 3, "Core") for i in range(20)]
    rows += [("Ned", "character", "stark", 3, pack) for pack in ("Core", "WotN")]
    rows += [(f"Scheme {i}", "plot", "neutral", 1 + (i < 2), "Core") for i in range(6)]
    rows += [("Winter", "plot", "stark", 2, "Core"), ("Oath", "agenda", "neutral", 1, "Core")]
    keys = ("name", "type_code", "faction_code", "deck_limit", "pack_code")
    pool = [
        {"code": f"{1001 + i:05}", **dict(zip(keys, row, strict=True))}
        for i, row in enumerate(rows)
    ]
    format = game("agot/joust", pool)

    def plot_decks(limits):
        return (len(limits) == 7) + sum(six.count(2) for six in combinations(limits, 6))

    neds = [(a + b,) for a, b in shared(3, 3)]
    stark = ways([*[copies(3)] * 20, neds], (60,))[60,] * plot_decks([2, 2, 1, 1, 1, 1, 2])
    assert gf.count(format) == stark + 7 * plot_decks([2, 2, 1, 1, 1, 1])
    deck = "Mine\n\n{}\n\nPlot (7)\n2x Scheme 0 (Core)\n" + lines(
        "1x", [f"Scheme {i} (Core)" for i in range(2, 6)]
    )
    deck += "1x {} (Core)\n\nCharacter ({})\n" + lines(
        "3x", [f"Guard {i} (Core)" for i in range(19)]
    )
    deck += "2x Ned (Core)\n{}x Ned (WotN)\n"
    assert broken(format, deck.format("House Stark", "Winter", 60, 1)) == []
    assert len(broken(format, deck.format("House Stark", "Winter", 61, 2))) == 1
    assert len(broken(format, deck.format("House Tyrell", "Scheme 1", 60, 1))) == 1
    assert len(broken(format, deck.format("House Stark", "Scheme 2", 60, 1))) == 2


def test_different_pokemon_share_a_limit_and_reprints_are_one_card(game, broken, tmp_path):
    def fox(number, attack, legal=True):
        card = pokemon("Fox", "Pokémon", "Basic", legal=legal)
        return {**card, "id": f"a-{number}", "number": str(number), "attacks": [{"name": attack}]}

    pool = [fox(1, "Bite", legal=False), fox(2, "Bite"), fox(3, "Dash"), fox(4, "Nap", legal=False)]
    format = game("pokemon/standard", [*pool, pokemon("Basic Water Energy", "Energy", "Basic")])
    assert gf.count(format) == 2 + 3 + 4 + 5  # Two foxes share 1 to 4 copies.
    deck = "Pokémon: 2\n2 Fox ABC 1\n{} Fox ABC {}\n\nEnergy: 1\n{} Basic {{W}} Energy AAA 3\n"
    assert broken(format, deck.format(2, 3, 56)) == []
    assert len(broken(format, deck.format(3, 3, 55))) == 1
    assert len(broken(format, deck.format(2, 4, 56))) == 1
    assert all(gf.validate(format, str(each)).legal for each in gf.decks(format))
    for collection in (
        "Quantity,Name,Card Number\n1,Fox,001/198\n1,Fox,2\n1,Fox,3\n60,Basic Water Energy,9",
        "count,id\n1,a-1\n1,a-2\n1,a-3\n60,Basic Water Energy",
    ):
        (tmp_path / "owned").write_text(collection)
        assert gf.count(format, owned=tmp_path / "owned") == 3 * 2 - 1


def test_magic_on_mtgjson_with_lists_of_types_only(game):
    def faces(supertype, kind):
        statuses = {"standard": "Legal", "commander": "Legal"}
        card = {"supertypes": [supertype], "types": [kind], "legalities": statuses}
        return [{**card, "colorIdentity": []}]

    types = {"Waste": ("Basic", "Land"), "Golem": ("Legendary", "Creature")}
    types["Crown"] = ("Legendary", "Artifact")
    pool = {"data": {name: faces(*each) for name, each in types.items()}}
    assert gf.count(game("magic/constructed", pool, parameters={"sideboard": 0})) == 25
    assert gf.count(game("magic/commander", pool)) == 2


def test_a_token_is_known_by_its_type_line_too(game):
    pool = [{key: card[key] for key in card if key != "layout"} for card in scryfall()]
    pool[-1]["type_line"] = "Token Creature — Fox"
    assert gf.count(game("magic/commander", pool)) == gf.count(game("magic/commander", scryfall()))


def test_a_commander_that_is_set_may_be_listed_with_the_rest(game, broken):
    format = game("magic/commander", scryfall(), parameters={"commander": "vell, mayor"})
    assert broken(format, "1 Vell, Mayor\n99 Meadow") == broken(format, "99 Meadow") == []
    assert broken(format, "1 Vell, Mayor\n98 Meadow") == ["size = 100 - picked(commander)"]
    assert len(broken(format, "Commander: Vell, Mayor\n1 Vell, Mayor\n99 Meadow")) == 2


def test_a_collection_must_hold_the_commander(game):
    owned = {"Meadow": 99, "Snowy Bog": 99}
    assert gf.count(game("magic/commander", scryfall(), owned=owned)) == 0
    assert gf.count(game("magic/commander", scryfall(), owned={**owned, "Vell, Mayor": 1})) == 1
