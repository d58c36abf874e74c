"""From labelled data to a trained pipeline."""
