"""The problem: what a format's rules mean, as plain data, and what every package does with it.

`rules/` compiles a format to problems. The engine, the recount, the odds and the symbolic code all
read them, and use the operations here instead of writing their own.

- `types`: classes of cards, quantities and conditions.
- `intervals`: sets of integers, such as the numbers of copies that a card may have.
- `traversal`: walking a condition's tree, splitting it at `and`, and remapping classes or zones.
- `family`: problems that differ only in some bounds and in one card.
- `evaluation`: the value of a quantity or a condition on one deck.
"""
