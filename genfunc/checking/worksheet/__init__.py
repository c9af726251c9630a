"""Checking the arithmetic of a derivation as its author wrote it, prose and all.

A *sign* is an `=` or `≈`, or words that say the same, and a *side* is the formula before or after
it. In a *chain* such as `a = b = c`, each of a, b and c is a *link*. Notation is often ambiguous,
so a side can have several *readings*. A sign passes only if both sides were read whole, and it is a
*slip* only if it fails under every reading. Everything between the two is skipped, with the reason.

Formulas are parsed and computed by `expressions`. This package finds them in the prose and judges
them. `check.check_text` takes the text through the other modules, in this order:

- `markup` takes off Markdown and HTML, and `delimited` finds the rows of CSV.
- `statements` joins the lines that belong together.
- `chains` goes through a statement's signs, and `named` remembers the names that they give values.
- `prose` finds units, `worded` the claims made in words, and `sides` where each formula ends.
- `values` computes each reading of a side.
- `agreement` compares two numbers, and `identities` two formulas with unknowns.
- `verdicts` decides each sign, unless `surroundings` or `doubts` finds an innocent cause.
  `legibility` looks for lost layout in the sign's own sides, and `damage` in the lines near it.
- `cells` reads tables, and `tables` decides the claims that they make.
- `repairs` looks for the one number that would mend a slip, and `report` holds the result.
"""
