"""A reproducible research workbook for semantic role labelling."""

__version__ = "0.1.0"
