"""Verbs and their arguments: `Corpus`, and the way to it from files."""
