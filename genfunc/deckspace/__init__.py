"""Questions about the set of a format's legal decks. `api` calls these with a loaded format.

`rules` compiles a format to cases: one problem for each group of picks that fare alike. `engine`
solves a problem. The modules here put the two together, and name the cards again in the answer.

- `cases` has the engine solve them all, within the limits. `count` adds up the answers, and `clash`
  finds the rules to blame when the sum is 0. `bound_sweep` gives many rows of a sweep at once.
- `impact` counts without each rule, and `usage` gives each card's share of the decks.
- `catalogue` numbers the decks, to list them. `sample` draws them by number, or by `rejection`.
- `validate` judges one deck, and `findings` words why it breaks a rule.
- `compare` counts the decks that two formats share, over the common classes made by `joint`.
- `results` has what these return, where that is not a number or a table.
"""
