r"""The one grammar of formulas, in plain text or LaTeX, which `check` and `series` share.

Text is never run as code. It is parsed into a tree, and the tree is computed within bounds on work.

- `traced` is text that remembers where each of its characters came from.
- `notation` reduces LaTeX and typography to plain notation.
- `tokens` splits that into tokens, and `numerals` reads the numbers among them.
- `names` finds the names and the limits of sums among the tokens, and `words` the operators.
- `parsing` makes the `trees`, in each of the `styles` that settle what notation leaves open.
- `ellipses` works out what the dots in `1 + 2 + … + 9` stand for.
- `reading.parse` does all that for a text that is one formula.
- `evaluation` computes a tree. Numbers go to `arithmetic`, and whatever holds an unknown goes to
  the caller's `Algebra`, such as that of `powerseries`. `functions` lists the functions.

>>> from genfunc.expressions.evaluation import Evaluator
>>> from genfunc.expressions.reading import parse
>>> Evaluator().number(parse(r"\sum_{k=0}^{2} \binom{5}{k}")).low
Fraction(16, 1)
"""
