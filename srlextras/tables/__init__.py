"""Tables as files: CSV, TSV, Parquet and JSON Lines."""
