"""The widgets of notebooks 06 and 11."""
