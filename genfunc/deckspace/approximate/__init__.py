"""The answers of `--estimate`, made from the random trials of `genfunc.estimation`.

`questions` has the entry points, `count`, `sample` and `usage` answer one command each, and
`results` has their types. All but `results` import NumPy, so import them late.
"""
