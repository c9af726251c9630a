"""The rule language."""

from genfunc.rules.case import Case, cases, check_format
from genfunc.rules.compile import CompiledTexts, ZonedText, compile_zoned
from genfunc.rules.parser import parse
from genfunc.rules.syntax import quote

__all__ = [
    "Case",
    "CompiledTexts",
    "ZonedText",
    "cases",
    "check_format",
    "compile_zoned",
    "parse",
    "quote",
]
from genfunc.rules.compile import ZonedText as Question  # TEMP  # noqa
from genfunc.rules.compile import CompiledTexts as Stages  # TEMP  # noqa
from genfunc.rules.compile import compile_zoned as bind_stages  # TEMP  # noqa
