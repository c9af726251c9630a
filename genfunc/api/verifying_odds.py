"""`odds --verify`: compare a result with what the second method gives (see `draws.verifying`)."""

from collections.abc import Callable

from genfunc.display import Key
from genfunc.display.exports import cell_text
from genfunc.display.rows import Cell
from genfunc.draws.results import Odds, OddsTable
from genfunc.draws.sharing import SharedWork
from genfunc.errors import Disagreement, LimitError, silenced, warn
from genfunc.recount.verify import Verification
from genfunc.text import listed

_HOW = {
    "enumeration": "enumeration of the deals",
    "engine": "the engine in place of the recursion",
    "recursion": "the recursion in place of the engine",
    "plain search": "a search that merges no cards",
}


def verification(
    first: Odds | OddsTable, again: Callable[[], Odds | OddsTable], shared: SharedWork
) -> Verification:
    """Ask `again`. Raises if the answers differ, and warns if the second could not be had."""
    try:
        with silenced():
            second = again()
        for row in second.failures if isinstance(second, OddsTable) else ():
            if isinstance(row.error, LimitError) and row.key not in _failed(first):
                raise row.error
    except LimitError as error:
        text = f"NOT verified: the second method cannot answer this question. {error}"
        warn(text)
        return Verification("too-large", None, text)
    methods = sorted(shared.methods)
    how, ones, others = listed([_HOW[each] for each in methods]), _cells(first), _cells(second)
    for key in dict.fromkeys([*ones, *others]):
        if ones.get(key) != others.get(key) and key not in _failed(first):
            one, other = (
                ", ".join(filter(None, map(cell_text, each.get(key, [0]))))
                for each in (ones, others)
            )
            where = f" at ({', '.join(map(str, key))})" if key else ""
            raise Disagreement(
                f"THE TWO CHANCES DISAGREE{where}: the first method gives {one}, but {how} gives "
                f"{other}. Trust neither: this is a fault in genfunc. Please report it."
            )
    return Verification("agrees", ", ".join(methods), f"Verified by {how}.")


def _cells(result: Odds | OddsTable) -> dict[Key, tuple[Cell, ...]]:
    if isinstance(result, Odds):
        return {(): (result.probability, result.without_effects)}
    return {row.key: row.values for row in result.rows if any(row.values)}


def _failed(result: Odds | OddsTable) -> set[Key]:
    return {row.key for row in result.failures} if isinstance(result, OddsTable) else set()
