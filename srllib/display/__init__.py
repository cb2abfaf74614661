"""Tables, charts and findings, as the notebooks show them."""
