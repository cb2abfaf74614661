"""Sentences, trees and frames; a reader for each format; finding named corpora."""
