"""Approximate answers, for formats past the exact limits. docs/estimates.md explains the method.

It is importance sampling. Random decks, called trials, come from a distribution under which each
has a known weight from 0 to 1, and an illegal deck has weight 0. The count is a known ceiling times
the mean weight, and keeping each trial with the chance of its weight leaves uniform legal decks.

For one problem:

1. `arrays` states it in NumPy arrays, or refuses rules that are not linear.
2. `tilt` finds the exponential tilt under which the average deck meets the rules.
3. `nesting` picks the rules that every trial is made to pass, and arranges the cards in a tree.
4. `convolution` multiplies the cards' polynomials up that tree, which gives a `grammar` of decks.
5. `proposal` draws trials from the grammar, and weighs them by the remaining rules.
   `zoning` has a second kind of proposal, for formats with several zones.

For a format, `mixture` draws from all its cases, within the limits that `effort` keeps.
`confidence` turns weights into intervals, and `deckspace.approximate` makes answers of them. These
modules import NumPy, so import them late.
"""
