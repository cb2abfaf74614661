"""Timing srllib beside its peers, for `07_benchmarks`."""
