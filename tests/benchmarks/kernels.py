"""The planner's estimates beside measurements, for setting the figures in `kernels/costs.py`.

`python -m tests.benchmarks.kernels [WORKLOAD ...]` adds up each kind of step in each workload.
"""

import sys
from collections import Counter
from time import perf_counter

from genfunc import rules
from genfunc.engine.elimination import planned
from genfunc.engine.plan.nodes import Elimination, ProductNode
from genfunc.engine.run.evaluate import PlanRun
from tests.benchmarks.measuring import print_heading, print_row
from tests.workloads import WORKLOADS


class TimedRun(PlanRun):
    def __init__(self, plan):
        self.estimated, self.measured = Counter(), Counter()
        super().__init__(plan)

    def _value(self, node, operands):
        kind = type(node).__name__.removesuffix("Node")
        if isinstance(node, ProductNode):
            kind = "Kronecker" if node.layout.packed else "Schoolbook"
        elif isinstance(node, Elimination) and node.dot:
            kind = "Dot product"
        start = perf_counter()
        value = super()._value(node, operands)
        self.measured[kind] += (perf_counter() - start) * 1000
        self.estimated[kind] += node.work / 1000
        return value


def main(names):
    print_heading("Workload", "Steps", "Estimated ms", "Measured ms")
    for name in names:
        plan = planned(rules.cases(WORKLOADS[name].format())[0].problem)
        runs = [TimedRun(plan) for _ in range(3)]
        for kind, estimate in runs[0].estimated.items():
            measured = min(run.measured[kind] for run in runs)
            print_row(name, kind, f"{estimate:.2f}", f"{measured:.2f}")


if __name__ == "__main__":
    main(sys.argv[1:] or WORKLOADS)
