"""The second method of `count --verify`. It shares no planning or arithmetic with the engine.

`verify` chooses a method and compares its rows with the engine's. `enumeration` tests every deck of
a small problem. `recurrence` counts any other by dynamic programming, modulo the primes of
`modular`, which also has a faster way for problems that read only one total.
"""
