"""The `srllib` command, the runner of studies, and their pages."""
