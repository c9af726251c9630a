"""Bucket elimination by Newton's identities: the strategy for problems whose rules are all linear.

Budgets, quotas, sizes and caps are linear. The cards that add to one tally form a *bucket*, whose
product comes from Newton's identities, at a cost that does not depend on the number of classes. A
quota is *complemented*: all decks, less those in which it falls short. One long tally, such as a
price, may be the *line*: then each row of a table is a polynomial in it, held modulo primes.

- `reading` restates the problem as tallies with weights that are never negative.
- `planner` chooses the buckets and the complements, as the `steps` of a tree.
- `pricing` estimates each step, and `run` carries the tree out on an arithmetic from `kernels`.
- `offers` has the strategy's offer, and the table of counts by price that other questions reuse.
- `usage` goes back through a plan with no line, and finds how much each card is used.
"""

from genfunc.engine.linear.offers import BudgetTable, budget_offer, budget_table, offer

__all__ = ["BudgetTable", "budget_offer", "budget_table", "offer"]
