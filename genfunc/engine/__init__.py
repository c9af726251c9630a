"""The engine counts the decks of a `Problem` exactly, without listing them.

Each card is a polynomial with one term for each number of copies that it may have, and a count is a
sum of coefficients in the product of all cards. docs/engine.md explains the method.

`solve` has the entry points. It asks each way of counting for a costed plan, through the interface
in `strategy`, and runs the cheapest. The general way, `elimination`, goes through three folders:

1. `tally/` turns the rules into tallies, which are sums over cards, and bounds them.
2. `plan/` chooses the order and algorithm of each product, and estimates its cost.
3. `run/` does the arithmetic: it evaluates the plan, numbers the decks, or finds each card's usage.
"""

from typing import TYPE_CHECKING

from genfunc.engine.elimination import copy_bounds
from genfunc.engine.solve import breakdown, count, describe
from genfunc.engine.strategy import PlanStep, PlanSummary

if TYPE_CHECKING:
    from genfunc.engine.run.unrank import Walk
    from genfunc.engine.run.usage import Usage, usage

__all__ = [
    "PlanStep",
    "PlanSummary",
    "Usage",
    "Walk",
    "breakdown",
    "copy_bounds",
    "count",
    "describe",
    "usage",
]

_LATE = {"Usage": "run.usage", "usage": "run.usage", "Walk": "run.unrank"}


def __getattr__(name: str) -> object:
    """Import unranking and usage on first use, so that a plain count starts without them."""
    if name not in _LATE:
        raise AttributeError(name)
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
