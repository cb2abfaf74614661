"""Training the shipped models, and refreshing the notebooks. None of it is installed."""
