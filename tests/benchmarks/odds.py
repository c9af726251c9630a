"""Draw odds beside icepool, and effects beside a plain expectimax, from question to answer.

Before each run genfunc's caches are emptied, parsed rules included, and so are the results that
icepool's evaluators remember. icepool keeps its table of binomials.
"""

import sys
import time
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

from icepool import Deck

import genfunc
from tests.benchmarks import expectimax
from tests.benchmarks.measuring import print_heading, print_row, show_time, verdict

REPEAT_FOR = 2.0
LONDON = {"deck": "24 Land, 4 Key", "size": 60, "game": "magic", "turn": 4, "mulligans": 2}


def combo():
    """Both of two cards in 7 + 5, with one redraw unless the hand has both."""
    question = {"deck": "3 Storm, 3 Val", "size": 60, "hand": 7, "draws": 5, "mulligan": "redraw"}
    return genfunc.odds("Storm and Val", keep="Storm and Val", **question).probability


def combo_by_icepool():
    deck = Deck({"Storm": 3, "Val": 3, "other": 54})
    kept, later = (deck.deal(n).issuperset(["Storm", "Val"]).probability(True) for n in (7, 12))
    return kept + (1 - kept) * later


def bridge():
    """The distribution of high-card points."""
    points = "4 * Ace + 3 * King + 2 * Queen + Jack"
    table = genfunc.odds(by=points, deck="4 Ace, 4 King, 4 Queen, 4 Jack", size=52, hand=13)
    return {row.key[0]: row.values[0] for row in table.rows}


def bridge_by_icepool():
    points = Deck({4: 4, 3: 4, 2: 4, 1: 4, 0: 36}).deal(13).sum()
    return {total: Fraction(ways, points.denominator()) for total, ways in points.items()}


def london():
    """Three lands and the key card by turn 4, keeping 2 to 5 lands with the key card."""
    return genfunc.odds("Land >= 3 and Key", keep="Land in 2..5 and Key", **LONDON).probability


def london_by_icepool():
    deck = Deck({"Land": 24, "Key": 4, "other": 32})

    @cache
    def drawn(hand):
        return (deck - Counter(hand)).deal(3)

    @cache
    def finding(hand, lands, keys):
        needed = ["Land"] * lands + ["Key"] * keys
        return drawn(hand).issuperset(needed).probability(True) if needed else 1

    def kept(hand, size):
        options = set(combinations(hand, size))
        needs = {(max(3 - cards.count("Land"), 0), int("Key" not in cards)) for cards in options}
        return max(finding(hand, *need) for need in needs)

    hands, chance = deck.deal(7).expand(), None
    for size in (5, 6, 7):
        total = 0
        for hand, ways in hands.items():
            keep = size == 5 or (2 <= hand.count("Land") <= 5 and "Key" in hand)
            total += ways * (kept(hand, size) if keep else chance)
        chance = Fraction(total, hands.denominator())
    return chance


def five_classes():
    """The best London policy, down to five cards after a free mulligan, and its table."""
    return genfunc.odds(
        "Land >= 3 and Ramp and Draw and Tutor and Wincon",
        deck="37 Land, 10 Ramp, 10 Draw, 5 Tutor, 4 Wincon",
        size=99,
        game="commander",
        turn=5,
        keep="best",
        mulligans=3,
    ).probability


QUESTIONS = {
    "a two-card combo with a redraw": (combo, combo_by_icepool),
    "bridge high-card points": (bridge, bridge_by_icepool),
    "London down to five, lands and a key card by turn 4": (london, london_by_icepool),
}


DIGGING = ["P: look 6 take 1, once", "U: draw 1", "T: search A or C, once"]


def supporters():
    effects = [
        "R: discard hand, draw 7, once supporter",
        "I: shuffle hand, draw 6, once supporter",
        "U: discard 2, search A",
    ]
    deck = dict.fromkeys("ABRIU", 4)
    return genfunc.odds("A and B", deck=deck, size=60, hand=7, draws=1, effect=effects).probability


def supporters_by_expectimax():
    effects = [
        ("R", [("discard hand",), ("draw", 7)], "supporter"),
        ("I", [("shuffle hand",), ("draw", 6)], "supporter"),
        ("U", [("discard", 2), ("search", "A")], None),
    ]
    return expectimax.chance(dict.fromkeys("ABRIU", 4) | {"x": 40}, 8, effects, ["AB"])


def digging(cards="ABCDPUT", event="A and B or C and D"):
    deck = dict.fromkeys(cards, 3)
    return genfunc.odds(event, deck=deck, size=40, hand=5, effect=DIGGING).probability


def digging_by_expectimax():
    effects = [
        ("P", [("look", 6)], "P"),
        ("U", [("draw", 1)], None),
        ("T", [("search", "AC")], "T"),
    ]
    return expectimax.chance(dict.fromkeys("ABCDPUT", 3) | {"x": 19}, 5, effects, ["AB", "CD"])


def six_cards():
    chance = digging("ABCDEFPUT", "A and B or C and D or A and E and F")
    assert chance == Fraction(1608815123796379, 2818589928073920)


def splits():
    event, ranges = "S and E and H or S >= 2 and H >= 2", {"s": "0..15", "e": "0..36"}
    return genfunc.odds(
        event, deck="s S, e E, 36-s-e H", size=40, hand=5, parameters=ranges, best=5
    )


def what_to_cut():
    """20 combos of two or three cards, in a list of 8 cards of 3 copies, 5 of 2 and 6 of 1."""
    deck = {f"C{number}": copies for number, copies in enumerate([3] * 8 + [2] * 5 + [1] * 6)}
    rng = Random(0)
    combos = [" and ".join(rng.sample(list(deck), 2 + number % 2)) for number in range(20)]
    return genfunc.odds(" or ".join(combos), deck=deck, hand=5, marginal=True)


def five_colours():
    lands = [f"3 B{c} #land #{c}" for c in "WUBRG"]
    lands += [f"2 D{a}{b} #land #{a} #{b}" for a, b in combinations("WUBRG", 2)]
    options = {"keep": "land in 3..5", "mulligans": 2, "bottom": "not land, land"}
    deck = ", ".join(lands)
    return genfunc.odds(
        "separate(W, U, B, R, G)", deck=deck, size=99, game="commander", turn=5, **options
    )


EFFECTS = {
    "two cards, with a search and two ways to a new hand": (
        supporters,
        supporters_by_expectimax,
        20,
    ),
    "two combos, with a look, a draw and a search": (digging, digging_by_expectimax, 50),
}
"""Each has the speed-up that it must reach. The second takes the plain program minutes."""
ALONE = {
    "five classes in 99 cards, the best London policy": five_classes,
    "five colours from 15 kinds of land in 99 cards, a stated London policy": five_colours,
    "the best of 472 splits of 40 cards": splits,
    "what to cut from 40 cards with 20 combos": what_to_cut,
}


def _caches():
    """What empties each of both libraries' caches. icepool keeps some in its shared evaluators."""
    found = []
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("genfunc", "icepool"):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    found.append(value.cache_clear)
                elif type(value).__module__.startswith("icepool.evaluator"):
                    found += [each.clear for each in vars(value).values() if isinstance(each, dict)]
    return found


def best_times(*programs):
    """Each program's answer and least CPU time. They take turns, so that noise hits all alike."""
    answers = [program() for program in programs]
    caches, times = _caches(), [[] for _ in programs]
    while sum(map(sum, times)) < REPEAT_FOR or len(times[0]) < 3:
        for program, own in zip(programs, times, strict=True):
            for clear in caches:
                clear()
            start = time.thread_time()
            program()
            own.append(time.thread_time() - start)
    return answers, [min(own) for own in times]


def main():
    print_heading("Odds", "genfunc", "icepool", "Speed-up")
    met = True
    for name, programs in QUESTIONS.items():
        (answer, peer), (own, other) = best_times(*programs)
        if answer != peer:
            raise SystemExit(f"The answers differ on {name}: {answer} and {peer}.")
        print_row(name, show_time(own), show_time(other), f"{other / own:.1f}×")
        met &= own <= other
    for name, program in ALONE.items():
        print_row(name, show_time(best_times(program)[1][0]), "", "")
    print()
    return verdict("No slower than icepool on any", met) & effects()


def _once(program):
    start = time.thread_time()
    return program(), time.thread_time() - start


def effects():
    print_heading("Effects", "genfunc", "Plain expectimax", "Speed-up")
    met = True
    for name, (program, plain, target) in EFFECTS.items():
        ((answer,), (own,)), (peer, other) = best_times(program), _once(plain)
        if answer != peer:
            raise SystemExit(f"The answers differ on {name}: {answer} and {peer}.")
        print_row(name, show_time(own), show_time(other), f"{other / own:.0f}× ({target}×)")
        met &= other >= target * own
    print_row("the same with three combos of six cards", show_time(_once(six_cards)[1]), "", "")
    print()
    return verdict("Each speed-up reaches its target", met)


if __name__ == "__main__":
    sys.exit(not main())
