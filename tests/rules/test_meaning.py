"""What selectors pick, and what is refused or remarked on because it could be misread."""

import re

import pytest

import genfunc as gf
from genfunc import errors, rules
from genfunc.model import Database, Doubt
from genfunc.problem.types import Weighting

CARDS = [
    gf.Card("Plains", max=2, line="Basic Land", colors=["W"], set="M21", legal={"new": "yes"}),
    gf.Card("Fen", max=2, line="Land", colors=["W", "U"], set=10, foil=True, legal={"old": "yes"}),
    gf.Card("Elf", max=2, line="Elf Scout", cost=1, power=2, tags=["hero", "ally"], code="01"),
    gf.Card("Ogre", max=2, line="Landmark", cost=2.5, power="*", tags=["Elf"], size=3, foil=False),
    gf.Card("Imp", kinds=2, max=2, cost=4, power=4, colors="U", role="hero"),
]
PARAMETERS = {"n": 1, "era": "Old", "hero": "x", "who": "ally"}


def bound(*texts, cards=CARDS, by=(), weighting=Weighting.DECKS, **keys):
    """The cases and the remarks."""
    remarks = []
    with errors.listening(remarks.append):
        format = gf.Format(cards, texts, **{"parameters": PARAMETERS, **keys})
        return rules.cases(format, by, weighting), remarks


@pytest.mark.parametrize(
    ("selector", "names"),
    [
        ("line has land", "Plains, Fen"),
        ("line = land", "Fen"),
        ('line has "elf scout"', "Elf"),
        ("cost <= 2.5", "Elf, Ogre"),
        ("cost != 1", "Plains, Fen, Ogre, Imp 1, Imp 2"),
        ("cost not in (1, 2..3) and cost > 0", "Imp 1, Imp 2"),
        ("n < cost < 4", "Ogre"),
        ("not Ogre and cost = power", "Imp 1, Imp 2"),
        ("power > 2 * cost - 1 and power != '*'", "Elf"),
        ("power in (2, '*')", "Elf, Ogre"),
        ("colors = U", "Fen, Imp 1, Imp 2"),
        ("colors within (W)", "Plains, Elf, Ogre"),
        ("colors within ()", "Elf, Ogre"),
        ("foil", "Fen"),
        ("foil = false", "Ogre"),
        ("set = m21 or set = '10'", "Plains, Fen"),
        ("code = 01", "Elf"),
        ('"size" = 3', "Ogre"),
        ("legal.new = yes", "Plains"),
        ("legal[era] = yes", "Fen"),
        ("name = Elf", "Elf"),
        ("tags = Elf", "Ogre"),
        ("role = 'hero'", "Imp 1, Imp 2"),
        ("who", "Elf"),
        ("'imp 2' or name = 'Imp 1' and n > 1", "Imp 2"),
        ("cost > 0 implies Ogre", "Plains, Fen, Ogre"),
    ],
)
def test_what_a_selector_picks(selector, names):
    (case,), remarks = bound(by=[f"count({selector})"])
    weights = case.problem.by[0].quantity.weights
    picked = [
        case.inventory.name(case.card(group, kind))
        for group, _, _ in weights
        for kind in range(case.problem.classes[group].kinds)
    ]
    assert (", ".join(picked), remarks) == (names, [])


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("Plain >= 1", "Plain picks no card. Did you mean Plains"),
        ("Basic >= 1", "`line has Basic`"),
        ("sum(cots) <= 1", "No card has the attribute `cots`. Did you mean `cost`"),
        ("Elf >= 1", "`name = Elf` (1 card) or `tags = Elf` (1 card)"),
        ("Land >= 1", "`line = Land` for the whole, or `line has Land`"),
        ("only(role = hero)", 'Write "hero" in quotes'),
        ("only(line = all)", 'write "all" in quotes'),
        ("sum(power) <= 3", 'on Ogre it is "*"'),
        ("only(power = 2)", 'on Ogre it is "*"'),
        ("only(power < 3)", 'on Ogre it is "*"'),
        ("(Fen or Plains) >= 2", "count(Fen or Plains)"),
        ("cost <= 2", "only(cost <= 2)"),
        ("line has Land", "only(line has Land)"),
        ("each(all) <= cost", "Plains has no `cost`"),
        ("each(all) <= size", "not from the deck"),
        ("each(all)", "needs a bound"),
        ("each(all) % 2 = 0", "stands alone"),
        ("each(all, cost) <= 1", "by = ATTRIBUTE"),
        ("count(Fen, Imp) = 1", "Join selectors"),
        ("Fen * Imp = 1", "only by a constant"),
        ("Fen // (n - 1) = 1", "divided by 0"),
        ("only(4 // (cost - 1) = 1)", "On Elf this divides by 0"),
        ("size = 1..2", "Write `in`"),
        ("size <= era", 'but it is "Old"'),
        ("only(n)", "is a number"),
        ("cuont(Fen) = 1", "Did you mean count"),
        ("after(1, Fen)", "question about draws"),
        ("only(Fen) = 1", "is a condition"),
        ("count(W in colors) = 1", "Write `colors = W`"),
        ("(Fen >= 1) + Imp = 2", "is a condition"),
    ],
)
def test_what_could_be_misread_is_an_error(rule, message):
    with pytest.raises(gf.InputError, match=re.escape(message)) as raised:
        bound(rule, places={rule: "draft.toml, line 2"})
    assert str(raised.value).startswith("draft.toml, line 2: ") and rule in str(raised.value)


@pytest.mark.parametrize(
    ("rule", "kind", "message"),
    [
        ("Plains or Fen >= 2", gf.GenfuncWarning, "count(Plains or Fen) >= 2"),
        ("Plains or Fen or Imp = 2", gf.GenfuncWarning, "count(Plains or Fen or Imp) = 2"),
        ("2 <= Plains or Fen", gf.GenfuncWarning, "2 <= count(Plains or Fen)"),
        ("Plains or Fen + Imp > 2", gf.GenfuncWarning, "count(Plains or Fen) + Imp > 2"),
        ("size = 4 or 6", gf.GenfuncWarning, "size in (4, 6)"),
        ("size in (2, 6..4)", gf.GenfuncWarning, "range is empty"),
        ("W and U", gf.GenfuncNote, "separate(W, U)"),
        ("only(set = M12)", gf.GenfuncWarning, "`set = M12` picks no card. Did you mean M21?"),
        ("count(cost in (1, 7)) = 1", gf.GenfuncWarning, "`cost = 7` picks no card"),
        ("count(line != Basic) = 1", gf.GenfuncWarning, "`line has Basic`"),
        ("sum(cost) <= 3", gf.GenfuncNote, "2 cards lack `cost` and add 0: Plains and Fen"),
        ("only(era = line)", gf.GenfuncWarning, "put it on the left"),
        ("side = Lihgt implies Fen", gf.GenfuncWarning, "never Lihgt. Did you mean Light?"),
    ],
)
def test_a_doubtful_rule_gets_one_remark_whatever_the_picks(rule, kind, message):
    _, (remark,) = bound(rule, "side = Dark or Imp", choices={"side": ["Light", "Dark"]})
    assert type(remark) is kind and message in str(remark)


@pytest.mark.parametrize(
    "rule", ["Plains or (Fen >= 2)", "Plains or size >= 2", "Plains and Fen", "count(W and U) = 1"]
)
def test_a_clear_rule_gets_no_remark(rule):
    assert bound(rule)[1] == []


def test_a_second_value_of_a_choice_after_or_gets_a_warning():
    _, (remark,) = bound("pick = Fen or Imp", choices={"pick": ["Fen", "Imp"]})
    assert "pick in (Fen, Imp)" in str(remark)


def test_all_errors_come_together():
    cards = [*CARDS, gf.Card("Cat", kinds="n - 2"), gf.Card("Dog", maks=1)]
    with pytest.raises(gf.InputError, match=r"(?s)^5 errors.*negative.*Fenn.*missing.*nope.*maks"):
        bound("Fenn", "size <", cards=cards, by=["sum(nope)"])


def test_cards_that_only_bars_are_one_class_and_raise_nothing():
    texts = "each(all) <= power", "sum(cost) <= 4", "size < 9 and only(cost in (1, 4))"
    (case,), remarks = bound(*texts)
    classes = [(cards.kinds, cards.max) for cards in case.problem.classes]
    assert (classes, remarks) == ([(3, 0), (1, 2), (2, 2)], [])
    with pytest.raises(gf.InputError, match="Plains has no `power`"):
        rules.cases(gf.Format(CARDS, texts), without={2})


@pytest.mark.parametrize(
    ("wrong", "hides"),
    [
        ("only(Elff)", True),
        ("size < 9 and ONLY (cost in (1, 4)", True),
        ("'Only Child' >= 1", False),
        ("readonly >= 1", False),
        ("readonly >=", False),
    ],
)
def test_only_a_wrong_only_hides_the_faults_of_cards_that_it_might_bar(wrong, hides):
    with pytest.raises(gf.InputError) as raised:
        bound(wrong, "sum(power) <= 9")
    assert ('on Ogre it is "*"' not in str(raised.value)) == hides


def test_a_doubt_is_text_but_no_number():
    cards = [gf.Card("Axe", cost=Doubt(("1", "2"), "Printings differ.")), gf.Card("Bow", cost=1)]
    assert bound("count(cost = '2') = 1", cards=cards)[0]
    for rule in "sum(cost) = 1", "only(cost = 1)", "values(cost) = 1":
        with pytest.raises(gf.InputError, match="Printings differ"):
            bound(rule, cards=cards)


def test_a_hyphenated_name_is_not_taken_for_a_subtraction():
    cards = [gf.Card("Half"), gf.Card("Elf"), gf.Card("Half-Elf", side="neutral-corp")]
    assert bound("Half - Elf = 1", "Elf-Half = 1", cards=cards)[0]
    for rule in "1 + Half-Elf = 1", "only(side != neutral-corp)":
        with pytest.raises(gf.InputError, match=r'Write "\w+-\w+" in quotes'):
            bound(rule, cards=cards)


def test_two_lists_are_not_compared_by_equals():
    choices = {"leader": {"from": "Fen"}}
    assert bound("only(colors in leader.colors)", choices=choices)[0]
    for rule in "only(colors = leader.colors)", "leader.colors = leader.colors":
        with pytest.raises(gf.InputError, match="Both sides"):
            bound(rule, choices=choices)


def test_true_is_not_the_number_one():
    with pytest.raises(gf.InputError, match="on Bow it is true"):
        bound("sum(x) = 1", cards=[gf.Card("Axe", x=1), gf.Card("Bow", x=True)])


def test_an_optional_attribute_may_be_absent():
    database = Database(optional=("ban",))
    assert bound("count(ban = yes) = 0", "sum(ban) = 0", database=database)[1] == []


@pytest.mark.parametrize("key", ["maks", "mx", "maxx", "mxa", "maximum", "mni", "tag", "kind"])
def test_a_misspelt_key_is_an_error_unless_a_rule_reads_it(key):
    cards = [gf.Card("Axe", **{key: "spell"})]
    with pytest.raises(gf.InputError, match=f"Axe has `{key}`"):
        bound(cards=cards)
    assert bound("spell", cards=cards)[0] and bound(f"values({key})", cards=cards)[0]


def test_ordinary_attributes_are_not_taken_for_keys():
    assert bound(cards=[gf.Card("Axe", mana=1, max_hp=2, type="x", text="y", rank=1)])[0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"kinds": "n - 2"}, "is -1, but `kinds` must not be negative"),
        ({"max": "n * 0.5"}, "is 0.5, but `max` must be a whole number"),
        ({"min": "3 * n", "max": 2}, "`min` of Axe is 3, above its `max` of 2"),
        ({"max": "size"}, "`size` is not a number or a parameter"),
        ({"max": "era"}, 'it is "Old"'),
    ],
)
def test_computed_amounts_are_checked(keys, message):
    with pytest.raises(gf.InputError, match=re.escape(message)):
        bound(cards=[gf.Card("Axe", **keys)])


def test_a_collection_caps_copies_kind_by_kind():
    format = gf.Format([gf.Card("Imp", kinds=3, max=2), gf.Card("Axe", min=1)])
    assert gf.count(format, owned={"Imp 2": 5, "Imp 3": 1, "Axe": 4}) == 3 * 2 * 4
    with pytest.warns(gf.GenfuncNote, match="Too few copies"):
        assert gf.count(format, owned={"Imp": 1}) == 0


def test_what_a_card_offers_where_copies_are_told_apart():
    cards = [gf.Card("Ace", max=4), gf.Card("Joker")]
    physical = {"cards": cards, "weighting": Weighting.PHYSICAL}
    (case,), (remark,) = bound("each(all) <= 3", "each(all) in (0, 2)", **physical)
    assert [c.offered for c in case.problem.classes] == [4, 2] and "Joker" in str(remark)
    with pytest.raises(gf.InputError, match="Joker can have any number"):
        bound("Ace or each(all) <= 3", **physical)
    with pytest.raises(gf.InputError, match="one zone"):
        bound(zones=["main", "side"], **physical)


def test_classes_follow_what_rules_finally_tell_apart():
    cards = [gf.Card(f"c{n}", max=1, cost=n, limit=1 + n) for n in range(200)]
    texts = "count(cost < 50 or cost > 99) = 2", "each(all, by = name) <= 1", "values(name) < 9"
    (case,), _ = bound(*texts, "c60 + c61 + c62 <= 1", "each(all) <= limit // 500 + 1", cards=cards)
    assert [cards.kinds for cards in case.problem.classes] == [150, 47, 3]


def test_zoned_texts_compile_several_views_over_one_partition():
    def looks(name, moment, view):
        if moment == 9:
            raise gf.InputError("Too late.")
        return {"after": 2, "aside": 4}[name]

    ask = rules.ZonedText
    stages = rules.compile_zoned(
        gf.Format(CARDS, parameters={"n": 1}),
        [ask("after(n + 1, Fen >= m)", 1, {"m": 2})],
        [ask("aside(Imp)", 1)],
        [ask("Fen or Imp", 1)],
        looks=looks,
    )
    assert stages.members[1:] == (((1, 0, 1),), ((4, 0, 2),))
    assert (stages.conditions[0].quantity.weights, stages.conditions[0].bound) == (((1, 1, 1),), 2)
    assert stages.quantities[0].weights == ((2, 2, 1),)
    assert stages.selections == (((1, 1), (2, 1)),)
    with pytest.raises(gf.InputError, match=r"--keep: Too late.\n.*\n +\^"):
        rules.compile_zoned(gf.Format(CARDS), [ask("after(9, Fen)", 1, {}, "--keep")], looks=looks)


def test_a_zone_of_several_words():
    format = gf.Format([gf.Card("Axe", max=3)], ["extra_deck = 2"], zones=["main", "Extra Deck"])
    assert gf.count(format) == 2
