"""Truncated power series in named markers, for users to build generating functions by hand.

`series` has the public `Series`, `markers` and `copies`. It checks arguments and lines up markers,
and leaves the arithmetic to `signed`, which runs it on the engine's kernels and within its limits.
`symbolic` raises its own polynomials to powers with `signed.by_squaring`.
"""
