"""Downloaded models: which exist, fetching them, and which are in use."""
