"""The readers, writers and parsers. `opener.py` is the one way into a file."""
