"""The widgets of notebook 06."""
