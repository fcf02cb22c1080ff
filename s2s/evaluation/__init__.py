"""Concept transfer: scripted utterances go through the real conversation, and what arrives is judged."""
