"""GMP's integers for the rest of genfunc, and a multiplication that Ctrl-C can interrupt.

Only `kernels/` imports gmpy2. Other packages take its types and functions from here, under gmpy2's
own names. Convert a result with `int` before it reaches a user: an `mpz` breaks `json`, `Decimal`,
`Fraction` and `f"{n:,}"`.

>>> int(comb(52, 5)), int(interruptible_product(fac(5), mpz(3)))
(2598960, 360)
"""

from gmpy2 import comb, context, divexact, double_fac, fac, iroot, mpq, mpz

from genfunc.kernels.costs import LONG_PRODUCT_BITS
from genfunc.kernels.poly import Big

__all__ = ["comb", "divexact", "double_fac", "fac", "interruptible_product", "iroot", "mpq", "mpz"]


def interruptible_product(a: Big, b: Big) -> Big:
    """`a * b`. GMP cannot be interrupted, so a long product runs in a thread of its own."""
    if a.bit_length() + b.bit_length() < LONG_PRODUCT_BITS:
        return a * b
    from threading import Thread

    results: list[Big] = []

    def multiply() -> None:
        with context(allow_release_gil=True):
            results.append(a * b)

    thread = Thread(target=multiply, daemon=True)
    try:
        thread.start()
    except RuntimeError:  # The system has no thread to give.
        return a * b
    while thread.is_alive():
        thread.join(0.1)
    if not results:
        raise MemoryError
    return results[0]
