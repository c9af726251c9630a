"""Everything that reads a user's files, and turns them into the data of `genfunc.model`.

1. `reading` fetches the bytes of a path or a `Content`, and `encoding` makes text of them.
2. `formats` reads a format file, with `toml`. `options` applies `--caps`, `--size` and `--set`.
3. `pools` reads the files of cards, and `collections` the copies that a player owns.
4. `decklists` reads and writes decks. `names` finds the card that a player means by a name.

`genfunc.load` takes the first three steps in that order. No reader guesses silently: it raises an
error that names the place and the fix, or says in a note or a warning what it assumed.
"""
