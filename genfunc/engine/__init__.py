"""The engine counts the decks of a `Problem` exactly, without listing them.

Each card is a polynomial with one term for each number of copies that it may have, and a count is a
sum of coefficients in the product of all cards. docs/engine.md explains the method.

`solve` has the entry points. It asks each way of counting for a costed plan, through the interface
in `strategy`, and runs the cheapest. The general way, `elimination`, goes through three folders:

1. `tally/` turns the rules into tallies, which are sums over cards, and bounds them.
2. `plan/` chooses the order and algorithm of each product, and estimates its cost.
3. `run/` does the arithmetic: it evaluates the plan, numbers the decks, or finds each card's usage.

The other two ways are for heavy counts: `linear/` takes problems whose rules are all linear, and
`signed_sums` adds up the terms that `expansions` makes of a dear condition. `reuse/` gets many
answers from one product: the rows of a sweep, the counts under many picks, and many cards' usage.
"""

from typing import TYPE_CHECKING

from genfunc.engine.elimination import copy_bounds
from genfunc.engine.solve import breakdown, count, describe
from genfunc.engine.strategy import PlanStep, PlanSummary

if TYPE_CHECKING:
    from genfunc.engine.reuse.families import family_offer
    from genfunc.engine.reuse.offers import Costed, count_offer
    from genfunc.engine.reuse.usage import usage, usage_offer
    from genfunc.engine.run.unrank import Walk
    from genfunc.engine.run.usage import Usage

__all__ = [
    "Costed",
    "PlanStep",
    "PlanSummary",
    "Usage",
    "Walk",
    "breakdown",
    "copy_bounds",
    "count",
    "count_offer",
    "describe",
    "family_offer",
    "usage",
    "usage_offer",
]

_LATE = {
    "Costed": "reuse.offers",
    "Usage": "run.usage",
    "Walk": "run.unrank",
    "count_offer": "reuse.offers",
    "family_offer": "reuse.families",
    "usage": "reuse.usage",
    "usage_offer": "reuse.usage",
}


def __getattr__(name: str) -> object:
    """Import these on first use, so that a plain count starts without them."""
    if name not in _LATE:
        raise AttributeError(name)
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
