"""Our tagger, with its span model."""
