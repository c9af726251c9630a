"""Exact odds of drawing from a shuffled deck, with mulligans.

A question passes through the modules in this order.

1. Reading. `options` checks the options, `games` reads a game file, `deck` reads the cards, and
   `clauses` reads which cards a policy picks. `compulsory` applies a game's own rule for keeping.
2. Compiling. `texts` compiles the question's texts, which `lint` checks, and `binding` restates
   them over `piles`, the groups of copies that they cannot tell apart. `timeline` and `views` say
   which cards each part looks at.
3. Answering, which `question` directs. `mulligans` and `swaps` play a stated policy, with
   `picking` for its clauses; `grouping` and `likeness` do so when the piles are many.
   `best_policy` finds the best policy, and `first_time` answers `first(...)`.
4. Counting deals. `chances` chooses between the two methods: `by_recursion`, which rests on
   `residual` and `evaluator`, and `by_engine`. With effects, the search in `effects/` takes their
   place. `verifying` counts again, `budget` refuses work that is too large, and `sharing` holds
   what the rows of a table have in common.
5. Presenting. `policy_table`, `hand_conditions` and `policy_options` put a best policy into words,
   `tables` and `advice` gather rows, and `results` holds what the user gets, with `assumptions`.
"""
