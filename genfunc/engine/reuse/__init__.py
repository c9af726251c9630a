"""Many answers from one product of the cards.

- `offers` gives any piece of work a cost, so that methods can be compared.
- `families` counts problems that differ only in some bounds or in one card, and chooses how.
- `ranges` adds up a breakdown over many ranges, by prefix sums.
- `division` divides one card out of a product, which gives the counts without it and its usage.
- `usage` chooses among the ways to find how much each card is used.
"""
