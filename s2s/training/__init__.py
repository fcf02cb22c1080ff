"""Rebuilding the trained parts: `s2s train`."""
