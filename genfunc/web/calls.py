"""Calling the API for a question from the page. Only a worker imports this.

The functions that the first screen needs are imported at once, so that a spare worker is ready.
"""

from typing import Any

from genfunc.api import controls, count
from genfunc.api.check import check
from genfunc.api.deck import deck
from genfunc.api.explain import explain
from genfunc.api.impact import impact
from genfunc.api.odds import odds
from genfunc.api.sample import sample
from genfunc.api.usage import usage
from genfunc.api.validate import validate
from genfunc.display.result import Result
from genfunc.web.questions import PageQuestion


def answer(question: PageQuestion) -> Result:
    """The result that the command would print."""
    options: dict[str, Any] = dict(question.fields)
    format = options.pop("format", None)
    result: Result
    match question.command:
        case "controls":
            result = controls.controls(format, **options)
        case "count":
            result = count.answer(format, tuple(options.pop("by", ())), **options)
        case "explain":
            result = explain(format, **options)
        case "impact":
            result = impact(format, **options)
        case "usage":
            result = usage(format, **options)
        case "sample":
            result = sample(format, **options)
        case "validate":
            result = validate(format, options.pop("decklist", None), **options)
        case "check":
            result = check(options.pop("source", format), **options)
        case "deck":
            result = deck(options.pop("decklist", None), **options)
        case "odds":
            result = odds(deck=options.pop("deck", None), **options)
    return result
