"""Texts of any size through a tagger, to frames and events."""
