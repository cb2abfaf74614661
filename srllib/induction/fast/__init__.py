"""Batches and numba kernels that compute the numbers of `ordering.py`, faster."""
