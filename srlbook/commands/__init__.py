"""What each subcommand of `srllib` does with its options."""
