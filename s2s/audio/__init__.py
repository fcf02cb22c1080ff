"""Sound: clips, files, splicing and devices."""
