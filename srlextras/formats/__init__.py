"""The files of annotation tools, and induced roles as tables and in treebanks."""
