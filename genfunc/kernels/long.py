"""Multiplications that take seconds, done where Ctrl-C need not wait for them."""

import gmpy2

from genfunc.kernels.costs import LONG_PRODUCT_BITS
from genfunc.kernels.poly import Big


def times(a: Big, b: Big) -> Big:
    """`a * b`. GMP cannot be interrupted, so a long product runs in a thread of its own."""
    if a.bit_length() + b.bit_length() < LONG_PRODUCT_BITS:
        return a * b
    from threading import Thread

    results: list[Big] = []

    def multiply() -> None:
        with gmpy2.context(allow_release_gil=True):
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
