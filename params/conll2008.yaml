# Garg and Henderson's two tables, on their own corpus. Give the path of your licensed copy:
#
#     srllib run params/conll2008.yaml -p corpus PATH/train.closed
title: Role induction on CoNLL-2008

corpus:
format: conll2008
is_conll2008: true
iterations: 50

notebooks: [02_training, 03_pr_ablation]
