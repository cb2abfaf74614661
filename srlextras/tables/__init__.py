"""Tables as files: CSV, TSV, Excel, Parquet and JSON."""

from srlextras.tables.readers import read_table as read_table
from srlextras.tables.writers import write_table as write_table
