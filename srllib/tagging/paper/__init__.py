"""Kwon, Fleischman and Hovy's tagger: segments, features, templates and two classifiers."""

from srllib._moved import forwarded

__getattr__ = forwarded(__name__)
