"""Phase 1: rules become tallies, and the tallies are bounded.

A tally is an integer that is summed over a deck's cards, such as its size or its price. Every rule
becomes a set of allowed values for some tally, so the later phases know nothing of the rule
language. `network` has the data types. `quantities` writes each quantity as a sum, `conditions`
turns the rules into a network of tallies, and `bounds` finds each tally's range and each card's
cap.
"""
