"""Hidden Markov models of itemset sequences (Henriques and Antunes, 2014)."""
