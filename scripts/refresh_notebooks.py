"""Run notebooks in place, keeping only the outputs that are the same on every run."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

os.environ["SRLLIB_PROGRESS"] = "0"
for path in map(Path, sys.argv[1:]):
    notebook = nbformat.read(path, 4)
    resources = {"metadata": {"path": path.parent}}
    NotebookClient(
        notebook, resources=resources, record_timing=False, store_widget_state=False
    ).execute()
    for cell in notebook.cells:
        if "nbval-ignore-output" in cell.metadata.get("tags", []):
            cell.outputs = []
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
