# Packages that every platform has. The Makefile adds NLTK's data and Charniak's parser.
name: srllib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - setuptools
  # The library
  - joblib=1.6
  - lxml=6.1
  - numba=0.68
  - numpy=2.5
  - openpyxl=3.1
  - pandas=3.0
  - platformdirs
  - pooch=1.9
  - pyarrow=25
  - scipy=1.18
  - threadpoolctl
  - tqdm
  - xopen=2
  # Tagging plain text
  - ftfy=6.3
  - huggingface_hub=1
  - onnxruntime=1.24
  - spacy=3.8
  - spacy-model-en_core_web_sm=3.8
  - tokenizers=0.23
  # The workbook
  - altair=6.3
  - filelock
  - ipywidgets=8.1
  - jinja2=3.1
  - jupyterlab=4.6
  - papermill=2.7
  - psutil
  - pydantic=2
  - pyyaml
  - typer=0.27
  - vl-convert-python=1.9
  # The site
  - myst-nb=1.4
  - sphinx=9.1
  - sphinx-book-theme=1.4
  # Clusters
  - distributed=2026.8
  # Peers in the benchmarks and tests
  - hmmlearn=0.3
  - nltk=3.10
  - scikit-learn=1.9
  # Checks
  - mypy=1.20
  - nbval=0.11
  - pytest=9
  - ruff=0.16
  - pip:
      - conllu
      - import-linter>=2.18
      - py3langid>=0.4
      - sphinx-mathjax-offline
      # conda-forge has no build that goes with the versions above.
      - onnx
      - playwright
