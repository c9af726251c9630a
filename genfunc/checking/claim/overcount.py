"""The classic overcount of hands with "at least" some cards.

"At least one ace in five cards" is taken to be 4 × C(51, 4): an ace first, and then any four cards.
That counts a hand with two aces twice.
"""

from genfunc.problem import types as p
from genfunc.symbolic.inclusion_exclusion import binomial
from genfunc.symbolic.statistics import constraints

_LARGEST_SIZE = 10_000


def overcount(problem: p.Problem) -> int | None:
    """That product, for a problem of physical cards with one size and minimums; else None."""
    cards = {at: c.kinds * (c.offered or 0) for at, c in enumerate(problem.classes) if c.max != 0}
    required = {at for at in cards if problem.classes[at].min}
    # Each minimum as its number of repeats, its cards to choose from, and how many it asks for.
    minimums = [(c.kinds, c.offered or 0, c.min) for c in problem.classes if c.min]
    size = None
    for _, condition in constraints(problem):
        match condition:
            case p.Compare(p.Copies(weights), "=" | ">=" as operator, int(bound)):
                classes = {at for at, _, _ in weights} & cards.keys()
            case _:
                return None
        if any(weight != 1 for _, _, weight in weights):
            return None
        if operator == "=" and classes == cards.keys():
            size = bound
        elif operator == ">=" and required.isdisjoint(classes):
            minimums.append((1, sum(cards[at] for at in classes), bound))
            required |= classes
        else:
            return None
    chosen = sum(repeats * least for repeats, _, least in minimums)
    if size is None or not 0 < chosen <= size <= _LARGEST_SIZE:
        return None
    count = binomial(sum(cards.values()) - chosen, size - chosen)
    for repeats, offered, least in minimums:
        count *= binomial(offered, least) ** repeats
    return count
