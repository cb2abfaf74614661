"""Our tagger, with its span model."""

from srllib._moved import forwarded

__getattr__ = forwarded(__name__)
