"""Kwon, Fleischman and Hovy's tagger: segments, features, templates and two classifiers."""
