# The full study, which `make publish` writes to reports/.
# From an empty cache it takes about two hours on two cores.
title: Semantic role labelling, two papers reproduced and extended

corpus: up-en
more_corpora: [wsj-sample, up-de, up-es]
# The study goes on without these if it must. The first is downloaded, and the second is used if
# $SRLLIB_DATA has it: see docs/formats.md.
optional_corpora: [ontonotes-wsj, ewt/en_ewt-train.conllu.gz]
unmarked: [up-en, up-de, up-es]
unparsed: [up-en]
gold_events: up-en
iterations: 50
restarts: 5
own_rules:
  - verb=give|send function=indirect -> recipient
  - verb=give|send marker=to -> recipient

splits: [senseval, fulltext]
frames: []
parser: charniak
encoder: Xenova/all-MiniLM-L6-v2
# Notebook 04 trains the taggers, and the later ones load them.
saved_taggers: out/taggers/paper

sweep:
  corpus: [up-en, wsj-sample]
  primary_roles: [0, 1, 2, 3]
  start: [random]
  seed: [0, 1, 2]

notebooks:
  00_start_here:
    corpus: wsj-sample
  01_data_prep:
  02_training:
  03_pr_ablation:
  04_framenet_tagging:
  05_error_analysis:
  06_explore:
  07_benchmarks:
    scale: 1
    repeats: 3
    own_data: true
  08_sweep:
  09_your_own_idea:
    more_corpora: [wsj-sample]
  10_two_algorithms:
  11_your_own_corpus:
  12_events:
