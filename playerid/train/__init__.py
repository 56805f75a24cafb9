"""Networks, training data and training. Needs the `torch` extra; the run path never imports it."""
