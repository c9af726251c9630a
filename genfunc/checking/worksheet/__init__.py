"""Checking the arithmetic of a derivation as its author wrote it, prose and all.

A *sign* is an `=` or `≈`, and a *side* is the formula before or after it. In a *chain* such as
`a = b = c`, each of a, b and c is a *link*. Notation is often ambiguous, so a side can have
several *readings*. A sign passes only if both sides were read whole, and it is a *slip* only if it
fails under every reading. Everything between the two is skipped, with the reason.

`check.check_text` takes the text through the other modules, in this order:

- `markup` reduces Markdown, HTML and LaTeX to plain notation.
- `tokens` splits that into tokens, and `numerals` reads the numbers among them.
- `statements` joins the lines that belong together.
- `prose` turns words into operators and units, and `sides` finds where each formula ends.
- `parsing` makes a tree for each reading of a side, and `arithmetic` computes its value.
- `agreement` compares two values, and `verdicts` decides each sign.
- `repairs` looks for the one number that would mend a slip, and `report` holds the result.
"""
