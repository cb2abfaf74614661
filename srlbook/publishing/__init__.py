"""What a study publishes: its pages, and its tables and charts as files."""
