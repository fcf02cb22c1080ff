"""The built-in detectors, found through the entry-point group s2s.detectors."""
