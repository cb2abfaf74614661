"""What induced roles say of each verb: its entry, its alternations, and the verbs like it."""
