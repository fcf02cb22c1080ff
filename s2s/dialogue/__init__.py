"""The conversation: finding what may be wrong, asking, and repairing."""
