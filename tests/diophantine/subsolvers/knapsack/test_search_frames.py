"""The work that building search frames is charged."""

import pytest

from numgames.diophantine.subsolvers.knapsack.normal_form import Term
from numgames.diophantine.subsolvers.knapsack.search_frames import build_frames
from numgames.errors import TooHardError
from numgames.runtime.budget import Budget


def test_building_too_many_frames_exceeds_the_work_limit():
    terms = [Term(7, 1, index, 1) for index in range(200_000)]
    with pytest.raises(TooHardError):
        build_frames(terms, [0] * len(terms), Budget(len(terms)))
