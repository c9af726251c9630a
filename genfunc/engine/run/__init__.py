"""Phase 3: do the arithmetic of a plan.

`evaluate` computes each step's polynomial, from the cards up to the answer. The other two modules
go back down through the same polynomials, and are imported only when needed: `unrank` turns a
number into a deck and back, and `usage` finds how many decks hold each card.
"""
