"""What a second front end relies on: results that show themselves, and content without paths."""

import builtins
import json
import os
import pickle
from pathlib import Path

import pytest

import genfunc as gf
from genfunc.api.count import answer
from genfunc.api.decks import listing
from genfunc.api.explain import InLatex
from genfunc.api.formats import BundledFormats
from genfunc.cli import main

FILES = {
    "cards.csv": "name,max\n<b>Fox,2\nOwl,3\n",
    "one.toml": 'pool = "cards.csv"\nrules = ["size = 3"]',
    "two.toml": 'pool = "cards.csv"\nrules = ["size <= 3"]',
    "owned.csv": "name,quantity\n<b>Fox,1\nOwl,3\n",
    "deck.txt": "1 Owl\n3 <b>Fox\n",
    "steps.md": "C(5, 2) = 11",
}
POOL = gf.Content(FILES["cards.csv"], "cards.csv")
ONE, TWO, OWNED, DECK, STEPS = (gf.Content(FILES[n], n, [POOL]) for n in list(FILES)[1:])

COMMANDS = {
    "count one.toml --verify": lambda: answer(ONE, (), verify=True),
    "count one.toml --by Owl --verify": lambda: answer(ONE, ("Owl",), verify=True),
    "count one.toml --owned owned.csv": lambda: answer(ONE, (), owned=OWNED),
    "count --pool cards.csv --by size": lambda: gf.count_by(None, "size", pool=POOL),
    "explain one.toml": lambda: gf.explain(ONE),
    "explain one.toml --latex": lambda: InLatex(gf.explain(ONE)),
    "check one.toml --claim 4": lambda: gf.check(ONE, claim=4),
    "check steps.md": lambda: gf.check(STEPS),
    "impact one.toml": lambda: gf.impact(ONE),
    "usage one.toml": lambda: gf.usage(ONE),
    "compare one.toml two.toml": lambda: gf.compare(ONE, TWO),
    "sample one.toml -n 12 --seed 1": lambda: gf.sample(ONE, 12, seed=1),
    "list one.toml --start 1": lambda: listing(ONE, 1),
    "validate one.toml deck.txt --index": lambda: gf.validate(ONE, DECK, index=True),
    "formula two.toml --in size": lambda: gf.formula(TWO, "size"),
    "formats": BundledFormats,
    "formats magic/commander": lambda: BundledFormats("magic/commander"),
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.filterwarnings("ignore::genfunc.GenfuncNote")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_result_from_content_is_what_the_command_prints_from_files(command, capsys):
    result = COMMANDS[command]()
    for name, text in FILES.items():
        Path(name).write_text(text)
    main(command.split())
    assert capsys.readouterr().out == result.to_text() + "\n"
    main([*command.split(), "--json"])
    assert capsys.readouterr().out == result.to_json() + "\n"
    assert json.loads(result.to_json()).keys() == result.as_json().keys()
    assert result.to_html().startswith("<") and "<b>Fox" not in result.to_html()


@pytest.mark.parametrize("name", ["mine.txt", "-", "magic/commander", "1 + 1 = 2"])
def test_content_is_never_taken_for_a_path(name, monkeypatch):
    """Neither its name nor its text is opened or looked for, though that file exists."""
    Path("mine.txt").write_text("2 A")
    paths = []
    for module, function in ((builtins, "open"), (os, "open"), (os, "stat")):
        real = getattr(module, function)

        def watched(path, *more, real=real, **keywords):
            paths.append(str(path))
            return real(path, *more, **keywords)

        monkeypatch.setattr(module, function, watched)

    assert gf.check(gf.Content("2 + 2 = 4", name)).checked == 1
    verdict = gf.validate(deck=gf.Content("1 mine.txt", name), caps=[2])
    assert [each.cards for each in verdict.broken] == [("mine.txt",)]
    with pytest.raises(gf.InputError):
        gf.compare(gf.Content("mine.txt", name), gf.Content("magic/commander", name))
    with pytest.raises(gf.InputError, match=r"mine\.txt"):
        gf.count(gf.Content('pool = "mine.txt"', name))
    assert not [path for path in paths if "mine.txt" in path or path == name]


def test_a_sample_keeps_its_seed_and_shows_few_decks_at_the_prompt():
    sample = gf.sample(n=12, caps="9x4")
    assert gf.sample(n=12, caps="9x4", seed=sample.seed) == sample
    assert pickle.loads(pickle.dumps(sample)).seed == sample.seed
    assert repr(sample).endswith("# and 2 more") and "# Sample 12 of 12" in sample.to_text()
