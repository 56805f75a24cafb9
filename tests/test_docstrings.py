import doctest
import importlib

import pytest


@pytest.mark.parametrize("module", ["playerid.live", "playerid.jersey.reader", "playerid.render.match"])
def test_the_examples_in_docstrings_run(module):
    outcome = doctest.testmod(importlib.import_module(module))
    assert outcome.attempted
    assert not outcome.failed
