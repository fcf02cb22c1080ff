"""The built-in strategies, found through the entry-point group s2s.strategies."""
