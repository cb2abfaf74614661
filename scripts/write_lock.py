"""Write the exact versions of this conda environment, as a file that builds it again."""

import json
import sys
from importlib.metadata import Distribution
from pathlib import Path
from sysconfig import get_path

import yaml

records = [json.loads(file.read_bytes()) for file in Path(sys.prefix).glob("conda-meta/*.json")]
if not records:
    sys.exit("Only an environment that micromamba, mamba or conda built can be locked.")
conda = sorted(f"{record['name']}={record['version']}" for record in records)
# Some conda packages say that pip installed them, so ask who owns a package's metadata.
owned = {part for record in records for file in record["files"] for part in Path(file).parts}
pip = [
    f"{package.name.lower()}=={package.version}"
    for folder in Path(get_path("purelib")).glob("*.dist-info")
    if folder.name not in owned and (package := Distribution.at(folder)).name != "srllib"
]
lock = {"channels": ["conda-forge", "nodefaults"], "dependencies": [*conda, {"pip": sorted(pip)}]}
header = "# The versions behind reports/, for Linux x86-64. `make lock` writes this file.\n"
Path(sys.argv[1]).write_text(header + yaml.safe_dump(lock), "utf-8")
