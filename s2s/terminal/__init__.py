"""The live conversation: its keys, turns, sounds and views."""
