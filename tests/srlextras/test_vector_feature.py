import numpy as np
import pytest
from inducer_promises import (  # noqa: F401
    test_a_loaded_model_predicts_as_before,
    test_gold_roles_change_nothing,
)

from srllib import OrderingModel


@pytest.fixture
def inducer():
    features = "deprel,head,vector"
    return OrderingModel(iterations=2, features=features, start="random", primary_roles=1)


def test_the_objective_never_falls_with_vectors(wsj):
    objective = OrderingModel(iterations=6, features="pos,vector").fit(wsj).history_["objective"]
    assert (np.diff(objective) > 0).all()
