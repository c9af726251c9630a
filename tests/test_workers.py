"""Tasks on real processes, some of which die."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

from genfunc import InputError, LimitError, workers


def square_but_die_at_3(n):
    if n == 3:
        os._exit(1)
    return n * n


def square_but_die_once(flag, n):
    if n == 3 and not flag.exists():
        flag.touch()
        os._exit(1)
    return n * n


def refuse_odd(n):
    if n % 2:
        raise InputError(f"{n} is odd.")


def crew_size(_):
    return workers.available()


def test_only_the_task_that_kills_its_worker_is_lost():
    with workers.sharing(jobs=2):
        found = workers.outcomes(square_but_die_at_3, range(300))
        with pytest.raises(LimitError, match="A worker stopped"):
            workers.spread(square_but_die_at_3, range(5))
    assert isinstance(found.pop(3), LimitError)
    assert found == [n * n for n in range(300) if n != 3]


def test_a_death_loses_nothing_even_if_it_breaks_the_users_pool(tmp_path):
    with ProcessPoolExecutor(2) as pool, workers.sharing(executor=pool):
        found = workers.spread(partial(square_but_die_once, tmp_path / "died"), range(20))
    assert found == [n * n for n in range(20)]


def test_a_tasks_own_error_is_raised_and_a_worker_has_no_workers():
    with workers.sharing(jobs=2):
        assert (crew_size(None), workers.spread(crew_size, "ab")) == (2, [1, 1])
        with pytest.raises(InputError, match="1 is odd"):
            workers.spread(refuse_odd, range(4))
    assert workers.available() == 1
