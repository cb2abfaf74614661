# The full study, which `make publish` writes to reports/.
title: Semantic role labelling, two papers reproduced and extended

corpus: up-en
more_corpora: [wsj-sample, ontonotes-wsj, ewt-train, up-de, up-es]
iterations: 50
restarts: 5
unmarked: [up-en, up-de, up-es]
unparsed: [up-en]
gold_events: up-en
own_rules:
  - verb=give|send function=indirect -> recipient
  - verb=give|send marker=to -> recipient

splits: [senseval, fulltext]
frames: []
parser: charniak
encoder: Xenova/all-MiniLM-L6-v2
# Chapters 04 and 15 train the taggers, and those that run after them load them.
saved_taggers: out/taggers/paper

sweep:
  corpus: [up-en, wsj-sample]
  prior: [0.01, 0.1, 1]

notebooks:
  00_start_here:
    corpus: wsj-sample
  01_data_prep:
  02_training:
    with_vectors: true
  03_pr_ablation:
  04_framenet_tagging:
  05_error_analysis:
  08_sweep:
    other_iterations: [5, 200]
    restarts: 3
  10_two_algorithms:
  13_where_the_papers_meet:
    # Those of the split in which most targets are verbs
    frames:
      [Attaching, Body_movement, Cause_harm, Cause_motion, Change_position_on_a_scale,
       Coming_to_believe, Commitment, Communication_response, Compliance, Cotheme, Departing,
       Evidence, Experiencer_focus, Impact, Judgment_communication, Make_noise, Motion,
       Motion_noise, Path_shape, Perception_active, Removing, Residence, Theft]
  14_shared_model:
  15_full_tagger:
  06_explore:
  09_your_own_idea:
    more_corpora: [wsj-sample]
  11_your_own_corpus:
  12_events:
  07_benchmarks:
    scale: 1
    repeats: 3
    own_data: true
