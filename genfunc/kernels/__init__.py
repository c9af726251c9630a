"""Exact arithmetic on truncated polynomials. The kernels know nothing of cards or rules.

The engine's planner chooses a kernel for each step by its cost, and the engine then runs it.

- `poly`: the data that all kernels share, and their vocabulary. Read it first.
- `schoolbook`: the product of sparse polynomials, term by term.
- `kronecker`: the product of dense ones by Kronecker substitution. Its `multiply` is the way in to
  every product of two polynomials, and it uses `interpolation` along a short variable.
- `shift_add`: the product of many sparse factors, such as the prices of a budget.
- `recurrence`: powers, by J. C. P. Miller's recurrence and by Euler's for ∏ (1 − x^d)^e.
- `far`: a few coefficients far out in a product of geometric sums.
- `newton`: products by Newton's identities, on tables of integers.
- `transforms`: the same on tables of long polynomials, by FFT modulo primes. `residues` holds and
  converts those tables, and `primes` proves the rounding exact. The first two import NumPy.
- `dot`: sums of a product's coefficients, without forming the product.
- `costs` and `layouts`: what a product would cost, and the cheapest way to do it.
- `integers` and `digits`: GMP's integers and their text. No other package imports gmpy2.

Several kernels pack many coefficients into one integer, in *slots* of equal width. A slot that is
too narrow would give a wrong answer silently, so each width comes from an exact bound on the
operands at hand, and its proof is in the docstring of the function that computes it.
"""
