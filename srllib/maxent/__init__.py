"""Log-linear models, their trainers and their search. Arrays only, no linguistics."""
