"""Each question through genfunc's public functions, so that an earlier release can answer too."""

import sys

import genfunc
from genfunc import rules
from tests.benchmarks import realistic
from tests.workloads import WORKLOADS


def warm_up():
    """Count something else, so that no import is timed, not even NumPy's."""
    prices = [genfunc.Card(f"Card {n}", kinds=9, max=2, price=n) for n in range(200)]
    for cards, size in ((prices[:3], 5), (prices, 30)):
        genfunc.count(genfunc.Format(cards, [f"size = {size}", f"sum(price) <= {40 * size}"]))
    genfunc.usage(caps=[1], size=1)


def forget():
    """Empty genfunc's caches, so that a repeat does all the work. Parsed rules count as loaded."""
    for name, module in list(sys.modules.items()):
        if name.startswith("genfunc.") and name != rules.parse.__module__:
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ == name:
                    value.cache_clear()


def estimate(format):
    """The bytes that the indexes of the cards and the plans are expected to need."""
    from genfunc import engine
    from genfunc.deckspace.cases import family_of, merged
    from genfunc.limits import Limits

    cases = rules.cases(format)
    limits, families = rules.after_compiling(cases, Limits()), merged([*map(family_of, cases)])
    return limits.held + max(engine.family_offer(each, limits).cost.memory for each in families)


def format_of(name):
    """A workload with its cards grouped; or with `whole:`, a realistic format with its pool."""
    from tests.benchmarks import stress

    if name.startswith("whole:"):
        return realistic.FORMATS[name.removeprefix("whole:")].format()
    return (WORKLOADS.get(name) or stress.CASES.get(name) or realistic.grouped(name)).format()


def count(format):
    """The count, or None if it is refused."""
    try:
        return genfunc.count(format)
    except genfunc.LimitError:
        return None


def usage(format):
    return genfunc.usage(format).summary["count"]


def sweep(format):
    """The sum of 1,000 counts, with the last rule's bound from 1,000 below its own value."""
    quantity, _, bound = format.rules[-1].rpartition(" ")
    swept = genfunc.Format(
        format.cards, [*format.rules[:-1], f"{quantity} bound"], parameters={"bound": 0}
    )
    bounds = range(int(bound) - 999, int(bound) + 1)
    return sum(genfunc.count(swept, parameters={"bound": bounds}).values())


QUESTIONS = {"count": count, "usage": usage, "sweep": sweep}
