"""A reader for each layout, and telling the layouts apart."""
