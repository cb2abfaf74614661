"""The two FrameNet taggers, their parsers and their scorers."""
