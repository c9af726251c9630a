"""`check --claim`: compares a claimed count with the true one, and looks for the slip behind it.

`claim` reads the number and holds the result. `causes` tries the classic slips in turn, within a
budget. It takes misreadings of the format from `variants`, mistakes in inclusion–exclusion from
`terms`, and the classic count of "at least" from `overcount`.
"""
