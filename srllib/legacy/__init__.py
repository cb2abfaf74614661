"""The calls in the notebooks that the first release's `srllib init` copied, over today's harness.

Nothing else imports these. `srllib._moved` leads their old names here.
"""
