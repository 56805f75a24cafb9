"""Belief propagation: each segment's own evidence flows along the links that may join it to others."""

import numpy as np
from scipy.sparse import csr_array

from playerid.arrays import Floats
from playerid.identity.graph import Links
from playerid.identity.options import spread
from playerid.probability import normalised

_SETTLED = 0.01
_IN_PLAY = 0.03  # the belief of some segment in an option, from which that option is followed on its own


class Propagation:
    """A segment has at most one predecessor and one successor, and shares their identity.

    The options for which `evidence` says nothing much travel as one for each kit. Messages are kept between
    calls, so that a small change of evidence needs few rounds.
    """

    def __init__(self, links: Links, prior: Floats, evidence: Floats) -> None:
        self._links, self._odds, self._prior = links, links.odds[:, None].astype(np.float32), prior
        self._into, self._out_of = (
            csr_array((np.ones(len(ends), np.float32), (ends, np.arange(len(ends)))), shape=(len(evidence), len(ends)))
            for ends in (links.after, links.before)
        )
        in_play = normalised(prior * evidence).max(0) > np.minimum(_IN_PLAY, 4 * prior)
        _, self._group = np.unique(
            np.where(in_play, 3 + np.arange(len(prior)), spread(np.arange(3))), return_inverse=True
        )
        self._members = np.eye(self._group.max() + 1, dtype=np.float32)[self._group]
        self._forward = np.ones((len(links.odds), self._members.shape[1]), np.float32)
        self._backward = self._forward.copy()
        self.link_chances = np.zeros(len(links.odds))

    def beliefs(self, evidence: Floats, rounds: int) -> Floats:
        """Each segment's probability of each option. `evidence` holds likelihoods, a row a segment."""
        alone, prior = normalised(self._prior * evidence), self._prior @ self._members
        own = alone @ self._members / prior + np.float32(1e-12)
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
        self.link_chances = np.einsum("ij,ij->i", (beliefs / past)[self._links.after], self._forward)
        return normalised(alone * (past * future)[:, self._group])

    def _message(self, prior: Floats, behind: Floats, ahead: Floats, answer: Floats, senders: Floats) -> Floats:
        """For each link and option: the odds of the link, against all else that its sender could do."""
        known = behind[senders]
        without_link = (known * np.maximum(ahead[senders] - answer, 1)) @ prior
        known *= self._odds / without_link[:, None]
        return np.minimum(known, 1e6, out=known)
