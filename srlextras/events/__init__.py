"""Who did what to whom: a row for each verb, with its actor, undergoer, time and place."""
