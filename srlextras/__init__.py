"""What neither paper has. `srllib` finds it through the entry points of `srllib.plugins`."""
