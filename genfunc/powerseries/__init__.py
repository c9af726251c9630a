"""Truncated power series in named markers, for users to build generating functions by hand.

- `series` has the public `Series`, `markers` and `copies`. It checks arguments and lines up
  markers by name, and `writing` shows the result.
- `expansion` computes the series of a formula, for `series` and for `check`.
- `truncated` and `substitution` work out which powers of a result are still right, with the
  bounds of `degrees` on what was cut.
- `signed` and `elementary` do the arithmetic, on the engine's kernels and within its limits.

`symbolic` raises its own polynomials to powers with `signed.by_squaring`.
"""
