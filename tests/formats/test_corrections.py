"""A pipeline of any format gets the installed release's corrections."""

import pytest
import spacy

from tests.conftest import ROOT

PIPELINES = ["format-1-full/wordnet", "format-3/pipeline", "format-4/pipeline"]


@pytest.mark.filterwarnings("ignore:This model was trained with")
@pytest.mark.parametrize("folder", PIPELINES)
def test_a_saved_pipeline_corrects_as_a_new_one_does(folder):
    nlp = spacy.load(ROOT / "tests" / "fixtures" / folder)
    assert nlp("The goverment sent the paymnet")._.oov_corrected == "The government sent the payment"
    assert nlp.get_pipe("oov_vectors").embedder.lookup(["paymnet"]).corrections == ["payment"]
