"""Sentences with frames: FrameNet's releases and splits, and users' own files."""
