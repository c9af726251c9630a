"""Each workload through genfunc's public `count`."""

import sys

import genfunc
from genfunc import engine, rules
from genfunc.limits import Limits


def warm_up():
    """Count something else, so that no import is timed."""
    cards = [genfunc.Card("Dear", kinds=9, max=2, price=3), genfunc.Card("Cheap", price=1)]
    genfunc.count(genfunc.Format(cards=cards, rules=["size = 5", "sum(price) <= 9"]))


def forget():
    """Empty genfunc's caches, so that a repeat does all the work. Parsed rules count as loaded."""
    for name, module in list(sys.modules.items()):
        if name.startswith("genfunc.") and name != rules.parse.__module__:
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ == name:
                    value.cache_clear()


def estimate(format):
    """The bytes that the plan expects to need."""
    return max(engine.describe(case.problem, Limits()).memory for case in rules.cases(format))
