"""The benchmarks that reach inside genfunc still run. No time is asserted."""

from tests.benchmarks import by_genfunc, kernels
from tests.workloads import WORKLOADS


def test_steps_are_listed_with_their_estimates(capsys):
    kernels.main(["orcs"])
    assert "orcs" in capsys.readouterr().out


def test_a_workload_has_an_estimate_of_memory():
    assert by_genfunc.estimate(WORKLOADS["orcs"].format()) > 0
