"""The removal of an already searched neighborhood from a segment."""

from itertools import product

from numgames.diophantine.model.problem import Problem
from numgames.diophantine.model.segments import SolutionSegment
from numgames.diophantine.subsolvers.systems.neighborhood_search import _exclude_neighborhood
from numgames.runtime.budget import Budget
from tests.support.subsolvers import list_segment_points


def test_subsegments_contain_exactly_the_points_outside_the_neighborhood():
    neighborhood = Problem([], [], [], [0], [2])
    for start, direction, solution_count in product(range(-4, 7), [-1, 0, 2], range(1, 6)):
        segment = SolutionSegment([start], [direction], solution_count if direction else 1)
        subsegments = list(_exclude_neighborhood(neighborhood, Budget(None), segment))
        assert all(subsegment.solution_count > 0 for subsegment in subsegments)
        actual = [point for subsegment in subsegments for point in list_segment_points(subsegment)]
        assert actual == [point for point in list_segment_points(segment) if not 0 <= point[0] <= 2]
