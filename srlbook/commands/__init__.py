"""The subcommands of `srllib`."""
