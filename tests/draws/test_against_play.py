"""Small random decks against the oracle that plays out every order."""

import os
from collections import defaultdict
from fractions import Fraction
from random import Random

import pytest

from genfunc import errors
from genfunc.api.odds import odds
from genfunc.draws import binding, by_recursion, chances, swaps
from genfunc.draws.piles import Piles
from genfunc.draws.question import Question
from tests.draws import playing, questions

SEEDS = range(int(os.environ.get("GENFUNC_SEEDS", "16")))
KINDS = ["redraw", "shrink", "london", "swap"]


@pytest.fixture
def ask(tmp_path):
    pool = tmp_path / "pool.csv"
    pool.write_text(questions.POOL)
    with errors.listening(lambda remark: None):
        yield lambda event=None, **options: odds(event, pool=pool, **options)


@pytest.fixture(params=["recursion", "engine", "groups"])
def method(request, monkeypatch):
    """Small questions take either way of counting deals, or play policies on groups of piles."""
    monkeypatch.setattr(chances, "FEW_DEALS", 0 if request.param == "engine" else 10**9)
    if request.param == "groups":
        monkeypatch.setattr(swaps, "FEW_HANDS", 0)
        monkeypatch.setattr(by_recursion, "_LONG_RUN", 0)
        monkeypatch.setattr(Question, "_has_too_many_hands", lambda question: True)
    elif request.param == "engine":
        monkeypatch.setattr(chances, "MANY_SPLITS", 30)
    else:
        monkeypatch.setattr(binding, "Piles", lambda *a, **k: Piles(*a, **k | {"apart": True}))


def stated(seed, kind):
    """A deal under an explicit policy: the generator, the deal, the keywords, and every game."""
    rng = Random(f"{seed} {kind}")
    deal, options = questions.dealing(rng, kind)
    keep = bottom = None
    if kind:
        options["keep"], keep = questions.keeping(rng, deal)
    if kind == "london":
        options["bottom"], bottom = questions.bottoming(rng, deal)
    return rng, deal, options, playing.play(deal, keep, bottom)


def spread(games, given, keys):
    found = defaultdict(Fraction)
    for game, chance in games.items():
        if given(game):
            found[tuple(key(game) for key in keys)] += chance / playing.chance_of(given, games)
    return found


def rows(table):
    return {row.key: row.values[0] for row in table.rows if row.values[0]}


@pytest.mark.parametrize("kind", [None, "redraw", "shrink", "swap"])
def test_events_under_a_stated_policy(ask, method, kind):
    for seed in SEEDS:
        rng, deal, options, games = stated(seed, kind)
        text, event = questions.event(rng, deal)
        result = ask(text, verify=True, **options)
        assert result.probability == playing.chance_of(event, games), (text, options)
        assert result.verification.ok


@pytest.mark.parametrize("kind", [None, *KINDS])
def test_conditional_odds_and_distributions(ask, method, kind):
    for seed in SEEDS:
        rng, deal, options, games = stated(seed, kind)
        options["given"], given = questions.event(rng, deal)
        text, event = questions.event(rng, deal)
        if not (whole := playing.chance_of(given, games)):
            with pytest.raises(errors.InputError, match="cannot happen"):
                ask(text, **options)
            continue
        both = sum(chance for game, chance in games.items() if given(game) and event(game))
        assert ask(text, **options).probability == both / whole, (text, options)
        by = dict(questions.timed(rng, deal, questions.quantity) for _ in range(rng.randint(1, 2)))
        assert rows(ask(by=list(by), **options)) == spread(games, given, by.values()), (by, options)


@pytest.mark.parametrize("kind", [None, *KINDS])
def test_first_times(ask, method, kind):
    def first(holds):
        return lambda game: next(
            (n for n in range(len(game.draws) + 1) if holds(game.after(n))), "never"
        )

    for seed in SEEDS:
        rng, deal, options, games = stated(seed, kind)
        conditions = [questions.condition(rng) for _ in range(rng.choice([1, 1, 2]))]
        by = {f"first({text})": first(holds) for text, holds in conditions}
        if rng.random() < 0.3:
            by |= [questions.timed(rng, deal, questions.quantity)]
        options["given"], given = questions.event(rng, deal)
        if not playing.chance_of(given, games):
            options["given"], given = None, lambda game: True
        assert rows(ask(by=list(by), **options)) == spread(games, given, by.values()), (by, options)


@pytest.mark.parametrize("kind", KINDS)
def test_best_is_the_best_and_its_table_attains_it(ask, kind):
    for seed in range(2 * len(SEEDS)):
        rng, deal, options, games = stated(seed, kind)
        text, event = questions.event(rng, deal)
        result = ask(text, **options | {"keep": "best", "bottom": None})
        assert result.probability == playing.best(deal, event), (text, options)
        assert result.probability >= playing.chance_of(event, games)
        assert result.probability >= ask(text, **options).probability
        followed = playing.play(deal, *questions.following(result.policy, deal))
        assert playing.chance_of(event, followed) == result.probability, (text, options, result)
        typed_back = (
            options | {"bottom": "all" if kind == "london" else None} | dict(result.policy.options)
        )
        assert ask(text, **typed_back).probability == result.probability, (text, options, result)
        # With --given nothing is chosen for the player, so the options alone must do it.
        assert ask(text, given="0 = 0", **typed_back).probability == result.probability, result


@pytest.mark.parametrize(("keeps", "bottoms"), [(True, True), (True, False), (False, True)])
def test_london_makes_the_best_of_the_choices_left_open(ask, method, keeps, bottoms):
    for seed in SEEDS:
        rng = Random(seed)
        deal, options = questions.dealing(rng, "london")
        options["keep"], keep = questions.keeping(rng, deal) if keeps else (None, None)
        options["bottom"], bottom = questions.bottoming(rng, deal) if bottoms else (None, None)
        text, event = questions.event(rng, deal)
        result = ask(text, **options)
        assert result.probability == playing.best(deal, event, keep, bottom), (text, options)
        if result.policy:
            followed = playing.play(deal, *questions.following(result.policy, deal, keep))
            assert playing.chance_of(event, followed) == result.probability, (text, options, result)


def test_keeping_the_very_hands_that_show_the_event(ask):
    for seed in range(3 * len(SEEDS)):
        rng = Random(seed)
        deal, options = questions.dealing(rng, "redraw")
        keep, holds = questions.condition(rng)
        text, event = questions.timed(rng, deal, lambda rng, both=(keep, holds): both)
        games = playing.play(deal, lambda hand, taken, holds=holds: holds(hand))
        chance = ask(text, keep=keep, **options).probability
        assert chance == playing.chance_of(event, games), (text, options)


def test_unlimited_redraws_are_the_first_hand_given_that_it_is_kept(ask, method):
    for seed in SEEDS:
        rng = Random(seed)
        deal, options = questions.dealing(rng, None)
        deal = deal._replace(holding=None)
        keep, holds = questions.condition(rng)
        text, event = questions.event(rng, deal)
        options |= {"holding": None, "mulligan": "redraw", "mulligans": "unlimited"}
        games = playing.play(deal)
        kept = {game: chance for game, chance in games.items() if holds(game.hand)}
        if kept:
            expected = playing.chance_of(event, kept) / sum(kept.values())
            assert ask(text, keep=keep, **options).probability == expected, (text, keep, options)
        else:
            with pytest.raises(errors.InputError, match="never end"):
                ask(text, keep=keep, **options)
        by_hand = (playing.games(deal, hand, rests) for hand, _, rests in playing.openings(deal, 0))
        highest = max(playing.chance_of(event, each) for each in by_hand)
        assert ask(text, **options).probability == highest, (text, options)
