"""Exact deck counts and draw odds for card games.

Each name is imported when it is first used, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genfunc.api.checking import check, explain
    from genfunc.api.counting import count, count_by, impact
    from genfunc.api.decks import compare, decks, sample, usage, validate
    from genfunc.api.formula import formula
    from genfunc.api.loading import formats, load
    from genfunc.api.odds import odds
    from genfunc.checking.claim.claim import ClaimCheck
    from genfunc.checking.worksheet.report import WorksheetCheck
    from genfunc.content import Content
    from genfunc.deckspace.results import Comparison, Deck, Validation
    from genfunc.display import Table
    from genfunc.draws.results import Odds, OddsTable, Policy
    from genfunc.errors import (
        GenfuncError,
        GenfuncNote,
        GenfuncWarning,
        InputError,
        LimitError,
        UnboundedError,
    )
    from genfunc.model import Card, Format
    from genfunc.powerseries.series import Series, copies, markers
    from genfunc.symbolic.derivation import Derivation
    from genfunc.symbolic.explanation import Explanation
    from genfunc.symbolic.formula import Formula
    from genfunc.symbolic.plans import Plan

    __version__: str

__all__ = [
    "Card",
    "ClaimCheck",
    "Comparison",
    "Content",
    "Deck",
    "Derivation",
    "Explanation",
    "Format",
    "Formula",
    "GenfuncError",
    "GenfuncNote",
    "GenfuncWarning",
    "InputError",
    "LimitError",
    "Odds",
    "OddsTable",
    "Plan",
    "Policy",
    "Series",
    "Table",
    "UnboundedError",
    "Validation",
    "WorksheetCheck",
    "check",
    "compare",
    "copies",
    "count",
    "count_by",
    "decks",
    "explain",
    "formats",
    "formula",
    "impact",
    "load",
    "markers",
    "odds",
    "sample",
    "usage",
    "validate",
]

_MODULES = {
    "api.checking": "check explain",
    "api.counting": "count count_by impact",
    "api.decks": "compare decks sample usage validate",
    "api.formula": "formula",
    "api.loading": "formats load",
    "api.odds": "odds",
    "checking.claim.claim": "ClaimCheck",
    "checking.worksheet.report": "WorksheetCheck",
    "content": "Content",
    "display": "Table",
    "draws.results": "Odds OddsTable Policy",
    "errors": "GenfuncError GenfuncNote GenfuncWarning InputError LimitError UnboundedError",
    "model": "Card Format",
    "deckspace.results": "Comparison Deck Validation",
    "powerseries.series": "Series copies markers",
    "symbolic.derivation": "Derivation",
    "symbolic.explanation": "Explanation",
    "symbolic.formula": "Formula",
    "symbolic.plans": "Plan",
}

# Hidden from type checkers, which would else take any misspelt name for a real one.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("genfunc")
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"genfunc.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'genfunc' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
