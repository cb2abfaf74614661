"""Sentences with frames: FrameNet's releases and splits, and users' own files."""

from srllib._moved import forwarded

__getattr__ = forwarded(__name__)
