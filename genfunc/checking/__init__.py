"""`genfunc check`: checks on work that was done by hand.

- `worksheet` tests every `=` and `≈` of a written derivation.
- `claim` tests a claimed count against a format, and looks for the classic slip behind a wrong one.
"""
