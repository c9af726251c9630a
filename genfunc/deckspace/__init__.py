"""Questions of a format's designer: sweeps, impact, comparisons, usage and the decks themselves."""
