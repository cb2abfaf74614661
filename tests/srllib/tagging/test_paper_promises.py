import pytest
from tagger_promises import *  # noqa: F403


@pytest.fixture
def tagger(paper_tagger):
    return paper_tagger
