"""Belief propagation: each segment's own evidence flows along the links that may join it to others."""

import numpy as np
from scipy.sparse import csr_array

from playerid.arrays import Floats
from playerid.identity.graph import Links
from playerid.probability import normalised

_SETTLED = 0.01


class Propagation:
    """A segment has at most one predecessor and one successor, and shares their identity.

    Messages are kept between calls, so that a small change of evidence needs few rounds.
    """

    def __init__(self, links: Links, segments: int, identities: int) -> None:
        self._links, self._odds = links, links.odds[:, None].astype(np.float32)
        self._into, self._out_of = (
            csr_array((np.ones(len(ends), np.float32), (ends, np.arange(len(ends)))), shape=(segments, len(ends)))
            for ends in (links.after, links.before)
        )
        self._forward = np.ones((len(links.odds), identities), np.float32)
        self._backward = self._forward.copy()

    def beliefs(self, prior: Floats, evidence: Floats, rounds: int) -> Floats:
        """Each segment's probability of each identity. `evidence` holds likelihoods, a row a segment."""
        prior, own = prior.astype(np.float32), normalised(evidence).astype(np.float32) + np.float32(1e-12)
        past, future = 1 + self._into @ self._forward, 1 + self._out_of @ self._backward
        beliefs = normalised(prior * own * past * future)
        for _ in range(rounds if len(self._odds) else 0):
            self._forward = self._message(prior, own * past, future, self._backward, self._links.before)
            past = 1 + self._into @ self._forward
            self._backward = self._message(prior, own * future, past, self._forward, self._links.after)
            future = 1 + self._out_of @ self._backward
            earlier, beliefs = beliefs, normalised(prior * own * past * future)
            if np.abs(beliefs - earlier).max() < _SETTLED:
                break
        return beliefs

    def _message(self, prior: Floats, behind: Floats, ahead: Floats, answer: Floats, senders: Floats) -> Floats:
        """For each link and identity: the odds of the link, against all else that its sender could do."""
        known = behind[senders]
        without_link = (known * np.maximum(ahead[senders] - answer, 1)) @ prior
        known *= self._odds / without_link[:, None]
        return np.minimum(known, 1e6, out=known)
