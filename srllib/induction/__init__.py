"""Unsupervised role induction: the EM models, their rivals and their scores."""
