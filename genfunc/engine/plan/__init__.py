"""Phase 2: choose the steps of the product and estimate their cost, with no arithmetic.

- `finite` decides whether the decks are finitely many, if some card has no cap.
- `variables` makes a variable of each tally that matters, and `cards` merges alike cards.
- `planner` chooses the order in which variables are eliminated, and `orders` how to multiply the
  factors that hold one. They build `nodes`, the plan's steps, through `leaves` (one class of cards)
  and `steps` (products and eliminations), and `estimates` bounds the size of each.
- `pricing` adds up the finished plan's memory and work, and words its steps.
"""
