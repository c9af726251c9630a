"""Exact deck counts and draw odds for card games.

Each name is imported when it is first used, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genfunc.api.check import check
    from genfunc.api.compare import compare
    from genfunc.api.count import count, count_by
    from genfunc.api.deck import deck
    from genfunc.api.decks import decks
    from genfunc.api.estimate import estimate
    from genfunc.api.explain import explain
    from genfunc.api.formula import formula
    from genfunc.api.impact import impact
    from genfunc.api.loading import formats, load
    from genfunc.api.odds import odds
    from genfunc.api.sample import sample
    from genfunc.api.series import series
    from genfunc.api.usage import usage
    from genfunc.api.validate import validate
    from genfunc.checking.claim.claim import ClaimCheck
    from genfunc.checking.worksheet.report import WorksheetCheck
    from genfunc.content import Content
    from genfunc.deckspace.approximate.results import Estimate
    from genfunc.deckspace.reading import DeckReading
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
    from genfunc.symbolic.plan import Plan

    __version__: str

__all__ = [
    "Card",
    "ClaimCheck",
    "Comparison",
    "Content",
    "Deck",
    "DeckReading",
    "Derivation",
    "Estimate",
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
    "deck",
    "decks",
    "estimate",
    "explain",
    "formats",
    "formula",
    "impact",
    "load",
    "markers",
    "odds",
    "sample",
    "series",
    "usage",
    "validate",
]

_MODULES = {
    "api.check": "check",
    "api.compare": "compare",
    "api.count": "count count_by",
    "api.deck": "deck",
    "api.decks": "decks",
    "api.estimate": "estimate",
    "api.explain": "explain",
    "api.formula": "formula",
    "api.impact": "impact",
    "api.loading": "formats load",
    "api.odds": "odds",
    "api.sample": "sample",
    "api.series": "series",
    "api.usage": "usage",
    "api.validate": "validate",
    "checking.claim.claim": "ClaimCheck",
    "checking.worksheet.report": "WorksheetCheck",
    "content": "Content",
    "deckspace.approximate.results": "Estimate",
    "deckspace.reading": "DeckReading",
    "deckspace.results": "Comparison Deck Validation",
    "display": "Table",
    "draws.results": "Odds OddsTable Policy",
    "errors": "GenfuncError GenfuncNote GenfuncWarning InputError LimitError UnboundedError",
    "model": "Card Format",
    "powerseries.series": "Series copies markers",
    "symbolic.derivation": "Derivation",
    "symbolic.explanation": "Explanation",
    "symbolic.formula": "Formula",
    "symbolic.plan": "Plan",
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
