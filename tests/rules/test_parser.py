"""The grammar, its messages and its limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import genfunc as gf
from genfunc import errors, rules
from genfunc.text import normalize

AXE = [gf.Card("Axe", max=3, cost=1), gf.Card("Bow", max=1, cost=2)]


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("a implies b or c and not d = 1", "a implies (b or (c and (not (d = 1))))"),
        ("a in 1 + 2 .. 3 * -4", "a in ((1 + 2) .. (3 * (-4)))"),
        ("-a // 2 % 3 - b", "((-a) // 2 % 3) - b"),
        ("A AND ‘Jo’s Plan’ ≥ 2", 'a and "JO\'S  plan" >= 2'),
        ("a == 1", "a = 1"),
        ("a in (4)", "a in 4"),
        ("size in 40..60", "size in 40 .. 60"),
        ("E\u0301lan", "Élan"),
    ],
)
def test_equal_spellings_give_one_tree(text, bracketed):
    assert repr(rules.parse(text)) == repr(rules.parse(bracketed))


@pytest.mark.parametrize(
    ("text", "message", "carets"),
    [
        ("Fiery War Axe >= 1", 'takes quotes: "Fiery War Axe"', "      ^^^"),
        ("size =< 3", "Write <=", "      ^"),
        ("size / 2 = 1", "Write //", "     ^"),
        ("count(Axe >= 1", "never closed", "     ^"),
        ("Axe)", "closes nothing", "   ^"),
        ("Urza's >= 1", "never closed", "    ^"),
        ("size >=", "missing after `>=`", "       ^"),
        ("Axe && Bow", "Write `and`", "    ^"),
        ("size = 1,000", "comma", "        ^"),
        ("size in 1..2..3", "two ends", "            ^^"),
        ("  ", "empty", "^"),
    ],
)
def test_a_mistake_has_its_place_and_a_caret(text, message, carets):
    with pytest.raises(gf.InputError) as raised:
        rules.parse(text, "orcs.toml, line 3")
    first, shown, under = str(raised.value).split("\n")
    assert first.startswith("orcs.toml, line 3: ") and message in first
    assert (shown, under) == (f"    {text}", f"    {carets}")


@pytest.mark.parametrize(
    ("opening", "core", "closing", "decks"),
    [
        ("(", "Axe = 1", ")", 2),
        ("not ", "Axe = 1", "", 2),
        ("not (", "Axe = 1", ")", 2),
        ("Axe > 9 or not (", "Axe = 1", ")", 2),
        ("Axe > 9 implies Axe > 9 or Bow and not (", "Axe = 1", ")", 8),
        ("-", "Axe = 1", "", 2),
        ("0 + 1 * (", "Axe", ")", 6),
    ],
)
def test_a_hundred_levels_work_and_one_more_is_past_the_limit(opening, core, closing, decks):
    assert gf.count(gf.Format(AXE, [opening * 100 + core + closing * 100])) == decks
    for levels in (101, 50_000):
        with pytest.raises(gf.LimitError, match="100 levels") as raised:
            rules.parse(opening * levels + core + closing * levels)
        assert len(str(raised.value)) < 400


@pytest.mark.parametrize(
    ("level", "meaning"),
    [
        ("{} or {} and not ({})", lambda a, b, inner: a or (b and not inner)),
        ("not ({2}) and {0} implies {1}", lambda a, b, inner: inner or not a or b),
        ("{} and ({} or {})", lambda a, b, inner: a and (b or inner)),
    ],
)
def test_deep_conditions_keep_their_meaning(level, meaning):
    # Each level settles the decks of two sizes, and hands the others to the level inside it.
    sign = "=" if "or {} and" in level else "!="
    other = "=" if sign == "!=" else "!="
    rule, passing = "Axe % 3 = 0", [n % 3 == 0 for n in range(220)]
    for at in range(0, 200, 2):
        rule = level.format(f"Axe {sign} {at}", f"Axe {other} {at + 1}", rule)
        passing = [
            meaning((n == at) == (sign == "="), (n == at + 1) == (other == "="), inner)
            for n, inner in enumerate(passing)
        ]
    format = gf.Format([gf.Card("Axe", max=219)], [rule])
    assert list(gf.count_by(format, "Axe")) == [n for n in range(220) if passing[n]]
    assert gf.odds(rule, deck="7 Axe", hand=7).probability == passing[7]


def test_deep_arithmetic_on_attributes():
    rule = "sum(" + "0 + 1 * -(" * 99 + "cost" + ") // 1" * 99 + ") = -2"
    assert gf.count(gf.Format(AXE, [rule])) == 2


@pytest.mark.parametrize(
    ("rule", "decks"),
    [
        (" or ".join(f"Axe = {n + 3}" for n in range(5000)), 2),
        (" + ".join(["Axe"] * 5000) + " = 10000", 2),
        (f"count({' or '.join(['Axe'] * 5000)}) = 1", 2),
        (f"count({' + '.join(['cost'] * 5000)} = 5000) = 1", 2),
        (f"Axe * 1{'0' * 5000} <= 1{'0' * 5000}.5", 4),
    ],
    ids=["or", "plus", "selector", "attributes", "digits"],
)
def test_flat_chains_and_long_numbers_are_no_trouble(rule, decks):
    assert gf.count(gf.Format(AXE, [rule])) == decks


@given(st.text())
def test_quoted_text_reads_back(text):
    assert rules.parse(rules.quote(text)).value == normalize(text)


PIECES = """( ) ( ) , , = != < <= in has within and or not implies + - * // % .. 0 1 2.5 Axe "Bow"
    cost colors name tags all size side n t hero leader leader.cost leader.colors leader.name
    hero.x cost[t] R true count( each( only( sum( max( values( cover( distinct( separate( by ="""


@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join) | st.text(max_size=9))
def test_any_text_compiles_or_gets_genfuncs_own_error(text):
    cards = [*AXE, gf.Card("Cat", kinds=2, colors=["R", "U"], cost="X", foil=True)]
    choices = {"hero": ["Mage", 2], "leader": {"from": "all"}}
    for rule in (text, f"only({text})", f"each(all) {text}"):
        format = gf.Format(
            cards, [rule], zones=["main", "side"], parameters={"n": 0, "t": "x"}, choices=choices
        )
        with errors.listening(lambda remark: None):
            try:
                assert sum(case.weight for case in rules.cases(format)) == 8
            except gf.GenfuncError as error:
                assert "^" in str(error)
