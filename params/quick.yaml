# Both papers, and two of the extensions, in a few minutes on two cores.
# Only the shipped tagger's encoder is downloaded.
title: Semantic roles, a quick study

corpus: wsj-sample
iterations: 50
restarts: 3
own_rules:
  - verb=give|send function=indirect -> recipient
  - verb=give|send marker=to -> recipient

splits: [senseval]
frames: [Attaching, Commitment, Motion, Theft]
parser: spacy
# Chapter 04 trains the taggers, and those that run after it load them.
saved_taggers: out/taggers/quick

notebooks:
  - 00_start_here
  - 01_data_prep
  - 02_training
  - 03_pr_ablation
  - 04_framenet_tagging
  - 05_error_analysis
  - 10_two_algorithms
  - 11_your_own_corpus
  - 12_events
