"""Checking transcripts and translations with the least effort."""
