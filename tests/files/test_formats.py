import json
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genfunc as gf
from genfunc.cli import main
from genfunc.content import Content
from genfunc.errors import GenfuncError, InputError, LimitError
from genfunc.files.formats import KEYS, read_format
from genfunc.files.toml import key_lines, parse_toml
from genfunc.model import Card, CardChoice, Database

pytestmark = pytest.mark.filterwarnings("ignore::genfunc.errors.GenfuncNote")

# Users' files look like this one: it must open whole in every later release.
VERSION_1 = """
version = 1
name = "Everything"
description = "Every key"
source = "Invented"
pool = ["cards.csv", "points.json"]
key = "code"
zones = ["main", "side"]
rules = ["main >= 2", "side <= 1", "sum(points) <= budget"]
counting = ["main <= 2"]

[[cards]]
name = "Fox"
code = "A1"
max = 1
tags = ["quick"]

[[cards]]
name = "Wolf"
kinds = "n"
min = 0
max = 2
points = 0.5
prey = ["elk"]
wild = true
home = "wood"

[parameters]
n = 2
budget = 2.5
season = "winter"

[choices]
hero = ["Druid", "Mage"]
leader = { from = "points >= 2" }

[database]
source = "the designer's sheet"
aliases = { points = ["pts"] }
optional = ["rarity"]
skip = { layout = "token" }
keep = { ready = true }
partial = true
"""


def test_a_version_1_file_with_every_key_opens_whole(tmp_path):
    assert set(parse_toml(VERSION_1, "")) == set(KEYS) - {"define", "unchecked", "untested"}
    (tmp_path / "all.toml").write_text(VERSION_1)
    (tmp_path / "cards.csv").write_text(
        "code,name,max,layout,ready\nA1,Fox,3,card,true\nA2,Owl,3,card,true\n"
        "A3,Egg,3,token,true\nA4,Elk,3,card,false\n"
    )
    (tmp_path / "points.json").write_text('[{"code": "A1", "pts": 1}, {"code": "A2", "pts": 2}]')
    format = gf.load(tmp_path / "all.toml")
    assert (format.name, format.description, format.source) == (
        "Everything",
        "Every key",
        "Invented",
    )
    assert (format.key, format.zones) == ("code", ("main", "side"))
    assert format.rules == ("main >= 2", "side <= 1", "sum(points) <= budget", "main <= 2")
    assert format.counting == ("main <= 2",)
    assert format.parameters == {"n": 2, "budget": Fraction(5, 2), "season": "winter"}
    assert format.choices == {"hero": ("Druid", "Mage"), "leader": CardChoice("points >= 2")}
    assert format.database == Database(
        "the designer's sheet",
        {"points": ("pts",)},
        ("rarity",),
        {"layout": ("token",)},
        {"ready": (True,)},
        True,
    )
    fox, owl, wolf = format.cards
    assert (fox.max, fox.tags, fox.attributes["points"], owl.max) == (1, ("quick",), 1, 3)
    assert wolf == Card("Wolf", kinds="n", max=2, points=0.5, prey=["elk"], wild=True, home="wood")
    # No side: two wolves 3, wolf and fox 2, wolf and owl 2. With a side: three wolves 4,
    # two wolves and the fox 3 + 4. Each for two heroes, with the owl as leader.
    assert gf.count(format) == 2 * (7 + 4 + 7)


def error_of(text):
    with pytest.raises(InputError) as caught:
        read_format(Content(text, "f.toml"))
    return str(caught.value)


def test_all_errors_come_together_with_their_lines():
    message = error_of(
        'zone = ["main"]\n'
        "rules = [\n"
        "  3,\n"
        '  "size = = 3",\n'
        "]\n"
        "cards = [\n"
        '  { name = "A", min = 3, max = 2 },\n'
        '  { name = "B", kinds = -1, tags = "x" },\n'
        '  { name = "C" },\n'
        '  { name = "c" },\n'
        "  { max = 1 },\n"
        "]\n"
        "[parameters]\n"
        "n = [1]\n"
    )
    for part in (
        "line 1: 'zone' is not a key of a format file. Did you mean `zones`?",
        "line 3: A rule must be text",
        "line 4",
        "line 7: `min` of the card 'A' is 3",
        "line 8: `kinds` of the card 'B' must not be negative",
        "line 8: `tags` of the card 'B' must be a list",
        "line 10: Two entries of `cards` have the name 'c' (the first is at f.toml, line 9)",
        "line 11: A card needs a `name`",
        "line 14: The parameter `n`",
    ):
        assert part in message


def test_errors_in_keys_and_in_the_meaning_of_rules_come_together():
    message = error_of('nmae = "x"\nrules = ["Fax = 1"]\ncards = [{ name = "Fox", maks = 2 }]')
    assert all(word in message for word in ("nmae", "Fax", "maks"))


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (
            "version = 2\nfuture = 1",
            "version 2, and this genfunc reads format files up to version 1",
        ),
        ('version = "1"', "whole number"),
        ('[parameters]\nn = 1\nrules = ["size = 3"]', "line 3: `rules` is misplaced"),
        ('[[cards]]\nname = "A"\nrules = ["size = 3"]', "move it above"),
        ('[cards]\nname = "A"', "[[cards]]"),
        ("name = “A”", "straight quotes"),
        ('rules = [\n"a"\n"b"]', "comma missing"),
        ('rules = ["a"', "left open"),
        ("Name,Max\nFox,3", "--pool"),
        ('cards = [{ name = "A", born = 2020-01-01 }]', "not a date"),
        ("[database]\nalias = {}", "Did you mean `aliases`"),
    ],
)
def test_bad_files(text, part):
    assert part in error_of(text)


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 200 + "]" * 200,
        "a = " + "[" * 5000,
        "a" + ".a" * 50000 + " = 1",
        "a = " + "9" * 5000,
    ],
    ids=["deep", "deeper", "dotted", "digits"],
)
def test_files_past_a_limit(text):
    with pytest.raises(LimitError):
        read_format(Content(text, "f.toml"))


def test_lines_are_found_past_strings_comments_and_headings():
    text = (
        'description = """\nrules = [\n"""  # cards = [\n'
        'rules = [ \'a ] , #\', # "\n  "b \\" [",\n]\n'
        '[[cards]]\nname = "A"\ntags = ["x",\n"y"]\n'
        '[[cards]]\nname = "B"\n'
        '[choices.leader]\nfrom = "x"\n'
        '[parameters]\n"a b" = 1\n'
    )
    parse_toml(text, "")
    lines = key_lines(text)
    paths = [("rules", 0), ("rules", 1), ("cards", 0), ("cards", 1), ("choices", "leader")]
    assert [lines[path] for path in [*paths, ("parameters", "a b")]] == [4, 5, 7, 11, 13, 16]


VALUES = st.recursive(
    st.sampled_from(["1", "-1", "0.5", "nan", "inf", "true", '""', '"a"', '"size"', "1979-05-27"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda xs: f"[{', '.join(xs)}]")
        | st.dictionaries(
            st.sampled_from(["name", "max", "tags", "from", "skip", "aliases", '""', "a.b"]),
            inner,
            max_size=3,
        ).map(lambda xs: "{" + ", ".join(f"{k} = {v}" for k, v in xs.items()) + "}")
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(
    st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3), st.text(max_size=8) | st.just("")
)
def test_any_text_gives_a_format_or_our_own_error(document, tail):
    text = "".join(f"{key} = {value}\n" for key, value in document.items()) + tail
    with suppress(GenfuncError):
        assert isinstance(read_format(Content(text, "f.toml")), gf.Format)


def test_a_plain_format_file_needs_no_heavy_library():
    heavy = "{'json', 'csv', 'difflib', 'openpyxl', 'charset_normalizer', 'zipfile', 'sympy'}"
    program = (
        "import sys; before = set(sys.modules); import genfunc; "
        f"genfunc.load('summoner-wars/tundra-orcs'); print({heavy} & (set(sys.modules) - before))"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert run.stdout == "set()\n"


def test_a_printed_format_counts_as_the_bundled_one(tmp_path, capsys):
    assert main(["formats", "summoner-wars/mercenaries"]) == 0
    (tmp_path / "copy.toml").write_text(capsys.readouterr().out)
    assert gf.count(tmp_path / "copy.toml") == gf.count("summoner-wars/mercenaries")


def test_the_list_of_formats(capsys):
    assert main(["formats", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["formats"]
    assert [each["name"] for each in listed] == list(gf.formats())
    assert (len(listed), sum(each["needs_pool"] for each in listed)) == (12, 9)
    assert main(["formats", "commander"]) == 2
    assert "magic/commander" in capsys.readouterr().err
