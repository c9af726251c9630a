import pytest

import genfunc
from tests.benchmarks import realistic
from tests.workloads import ANSWERS, WORKLOADS, digest


@pytest.mark.parametrize("name", WORKLOADS)
def test_a_workload_gives_its_exact_answer(name):
    assert digest(genfunc.count(WORKLOADS[name].format())) == ANSWERS[name]


@pytest.mark.parametrize("name", ["gwent", "cube-type"])
def test_a_light_realistic_format_gives_its_exact_answer(name):
    assert digest(genfunc.count(realistic.FORMATS[name].format())) == realistic.EXACT[name]
