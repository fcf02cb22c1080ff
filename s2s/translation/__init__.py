"""Words in one language to words in another."""
