"""One measurement in a process of its own, and the printing of tables and verdicts."""

import json
import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from tests.benchmarks import realistic
from tests.workloads import WORKLOADS, digest

ROOT = Path(__file__).parents[2]
REPEAT_FOR = 1.0
"""CPU seconds: a quick program is run again and again for so long, and its best time counts."""


def peak_memory():
    """This process's largest resident size, in bytes. On Linux `ru_maxrss` may be the parent's."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _reset_peak_memory():
    """Forget the peak of loading, where the system can, and return the size now."""
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")
    return peak_memory()


def _timed(function, given):
    # Under a CPU limit, Linux moves the process's clock only in ticks, unlike the thread's.
    start = time.thread_time()
    answer = function(given)
    return answer, time.thread_time() - start


def _measure(program, name, question, release=None):
    """`release` is the folder of another genfunc, to be measured in place of this one."""
    if release:
        sys.path.insert(0, release)
    module = import_module(f"tests.benchmarks.by_{program}")
    if program == "genfunc":
        if release and not Path(module.genfunc.__file__).is_relative_to(release):
            raise SystemExit(f"{release} holds no package genfunc.")
        module.warm_up()
        given, function, forget = module.format_of(name), module.QUESTIONS[question], module.forget
    else:
        given = WORKLOADS.get(name) or realistic.grouped(name)
        function, forget = module.PROGRAMS[name], lambda: None
    start_up = _reset_peak_memory()
    answer, first = _timed(function, given)
    if answer is None:
        return {"answer": None, "first": first}
    result = {"answer": digest(answer), "first": first, "start_up": start_up, "peak": peak_memory()}
    times = [first]
    while sum(times) < REPEAT_FOR or (len(times) < 3 and sum(times) < 5 * REPEAT_FOR):
        forget()
        times.append(_timed(function, given)[1])
    is_estimated = program == "genfunc" and question == "count" and not release
    return {**result, "best": min(times), "estimate": is_estimated and module.estimate(given)}


def run(command, *, seconds, memory=None, cwd=ROOT):
    """A command's outcome, with its CPU time as `.cpu`, under limits on that and on memory."""

    def limit():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
        if memory:
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    # Users' installs have their bytecode compiled.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    environment["OMP_NUM_THREADS"] = "1"
    before = spent()
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, preexec_fn=limit
    )
    done.cpu = spent() - before
    return done


def measure(program, name, seconds, question="count", release=None):
    """The figures of one program on one workload, or None if it ran out of CPU time."""
    arguments = [program, name, question, *([release] if release else [])]
    done = run([sys.executable, "-m", __spec__.name, *arguments], seconds=seconds)
    if done.returncode < 0 and done.cpu > 0.9 * seconds:
        return None
    if done.returncode:
        raise SystemExit(f"{program} failed on {name}:\n{done.stderr}")
    return json.loads(done.stdout)


def show_time(seconds):
    """`0.25 ms`, `3.8 s`."""
    value, unit = (seconds, "s") if seconds >= 0.9995 else (seconds * 1000, "ms")
    return f"{value:.3g} {unit}"


def show_memory(size):
    return f"{size / 10**6:.1f} MB"


def print_row(*cells):
    """A row of a Markdown table."""
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def verdict(text, met):
    """Print whether a target is met, and return that."""
    print(f"- {text}: {'met' if met else 'MISSED'}", flush=True)
    return met


if __name__ == "__main__":
    print(json.dumps(_measure(*sys.argv[1:])))
