"""Parameter files, the papermill runner and the HTML reports."""
