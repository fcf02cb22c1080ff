"""Data only: the model catalogue, corpus, lexicon, prompts and trained weights."""
