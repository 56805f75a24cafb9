"""Small helpers over the last axis. SciPy's cost a tenth of a millisecond a call, and its import far more."""

import numpy as np

from playerid.arrays import Floats


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def softmax(logits: Floats) -> Floats:
    return normalised(np.exp(logits - logits.max(-1, keepdims=True)))


def normalised(weights: Floats) -> Floats:
    """Scaled to sum to 1; all zeros stay zeros."""
    return weights / np.maximum(weights.sum(-1, keepdims=True), 1e-30)
