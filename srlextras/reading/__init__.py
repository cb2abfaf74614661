"""Prose, lines and tables, as sentences with offsets."""
