"""The Markov chain: its state, the compiled moves, and the search that starts it."""
