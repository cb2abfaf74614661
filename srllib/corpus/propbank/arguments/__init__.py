"""Finding the arguments of verbs in dependency trees, and the words that each one spans."""
