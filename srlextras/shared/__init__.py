"""The ordering model with rules, and with verbs that share what they learn."""
