"""Exact odds of drawing from a shuffled deck, with mulligans.

A question passes through the modules in this order.

1. Reading. `options` checks the options, `games` reads a game file, and `deck` reads the cards.
2. Compiling. `binding` turns the question's texts into conditions over `piles`, the groups of
   copies that it cannot tell apart. `timeline` says which cards each part of it looks at.
3. Answering, which `question` directs. `mulligans` and `swaps` play a stated policy, `best_policy`
   finds the best one, and `first_time` answers `first(...)`.
4. Counting deals. `chances` chooses between the two methods: `by_recursion`, which rests on the
   partial evaluation in `residual`, and `by_engine`. `budget` refuses work that is too large.
5. Presenting. `policy_table` and `hand_conditions` put a best policy into words, `tables` gathers
   sweeps and distributions, and `results` holds what the user gets.
"""
