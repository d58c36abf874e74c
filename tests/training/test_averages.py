import numpy as np
import pytest
from thinc.api import Linear, chain

from spacy_oov.training.averages import Averages


@pytest.mark.parametrize(("recency", "wanted"), [(0, 3.0), (1, (1 * 1 + 2 * 2 + 3 * 6) / 6)])
def test_the_mean_counts_later_steps_for_more_and_training_goes_on_from_the_last_weights(recency, wanted):
    layer = Linear(1, 1)
    averages = Averages([chain(layer, Linear(1, 1)).initialize()], recency)
    for value in (1, 2, 6):
        layer.get_param("W")[:] = value
        averages.update()
    with averages.in_use():
        np.testing.assert_allclose(layer.get_param("W"), [[wanted]], rtol=1e-6)
    assert layer.get_param("W").tolist() == [[6]]
