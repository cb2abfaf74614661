"""Finding the arguments of verbs in dependency trees."""
