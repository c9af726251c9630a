"""The mathematics behind a count, for people and for SymPy: `explain` and `formula`.

The generating function is built in this order:

- `statistics` restates the rules as tests on totals that add up card by card, one per variable.
- `domains` finds the numbers of copies that a single card may have.
- `notation` turns a class of cards into a polynomial factor, and prints it.
- `function` multiplies the factors, and words the conditions on the variables' powers.
- `explanation` is the result that `explain` returns, and `expressions` its SymPy form.

`inclusion_exclusion` works a count out as a person would, and `derivation` writes that down.
`plan` shows the engine's steps, and `formula/` gives the count in closed form.

`recount/` reuses `statistics` and `domains`, so those two must not import the engine. Only
`expressions` and `formula/` import SymPy, and they are imported late.
"""
