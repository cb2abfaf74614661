# Both papers in about five minutes on two cores, from the environment's data alone.
title: Semantic roles, a quick study

corpus: wsj-sample
iterations: 50
restarts: 3

splits: [senseval]
frames: [Attaching, Commitment, Motion, Theft]
parser: spacy
encoder: none
