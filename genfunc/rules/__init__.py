"""The compiler of the rule language: from a format's text to the problems that are counted.

`cases` compiles a format, `check_format` only reports its errors, and `compile_zoned` compiles the
texts of a question about draws. The stages, in order:

1. Parse. `definitions` writes defined names out, and `parser` makes the trees of `syntax`.
2. Resolve names. `table` holds the cards as rows, `rowsets` sets of rows, and `inventory` the
   copies that each row may have. `scope` knows the parameters, choices and zones.
3. Compile to rows. `selectors` finds the rows that a selector picks, by `words`, `comparisons`,
   `numeric`, `ranking` and `arithmetic`. `quantities`, `aggregates`, `conditions` and `copies`
   build the trees of `ir`, and `balancing` keeps them shallow. `lint` warns.
4. Partition. `classes` groups the rows that no rule tells apart.
5. Lower. Each node of `ir` restates itself over the classes, which gives a `Problem`.

`instance` runs stages 3 to 5 under one pick of every choice. `choices` lists what can be picked,
and `refinement` finds the picks that can share an instance, which `picks` numbers. Instances share
single rules through `memo`. `compile` drives all of this, and `case` gathers the picks whose
problems are equal. `kinship` finds those that are nearly equal, and `swept` the parameters of a
sweep that are only bounds. `symmetry` notes plain choices that should be one with a `pick`.
"""

from genfunc.rules.case import Case, after_compiling, cases, check_format, without_empty_zones
from genfunc.rules.compile import CompiledTexts, ZonedText, compile_zoned
from genfunc.rules.definitions import written_out
from genfunc.rules.parser import parse
from genfunc.rules.syntax import quote

__all__ = [
    "Case",
    "CompiledTexts",
    "ZonedText",
    "after_compiling",
    "cases",
    "check_format",
    "compile_zoned",
    "parse",
    "quote",
    "without_empty_zones",
    "written_out",
]
