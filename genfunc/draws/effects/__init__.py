"""Cards that draw, look, scry, search, mill or discard, played so that an event is likeliest.

The chance is found by expectimax: the average over what the deck can show, and the maximum over
what the player can do. A position holds only what the player knows, as numbers of copies by pile,
so no choice can depend on the order of unseen cards.

- `reading`: effects as they are typed, and the steps that they are made of.
- `schedule`: a game's draws, turns and deadlines, as steps of the same kind.
- `codes`: a set of cards as one integer, and the merging of piles.
- `library`: what the player knows of the deck's order, and what its top cards can be.
- `situations`: the rest of a position, cut down to what can still matter.
- `search`: the expectimax itself.
- `meter`: the limit on its work.
- `forecast`: an estimate of that work, for an early refusal.
"""
