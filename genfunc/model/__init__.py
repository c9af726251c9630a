"""What a user describes, as frozen data: a `Card`, a `Format` of cards and rules, a `Decklist`.

`formats` puts together the parts in `cards`, `choices` and `database`. `decklist` stands alone.

`genfunc.files` builds these from files, and `genfunc.rules` compiles a format into a problem. The
constructors check what they are given. Code that has checked its values already skips that cost
with `trusted_card`, `changed_card` and `changed_format`.
"""

from genfunc.model.cards import (
    Card,
    Cards,
    changed_card,
    distinct_cards,
    key_of,
    repeated_keys,
    trusted_card,
)
from genfunc.model.choices import (
    ONE_PICK,
    CardChoice,
    Choice,
    PickedValue,
    SeveralCards,
    SeveralOptions,
    choice_of,
    pick_range,
    pick_text,
    range_text,
    split_pick,
)
from genfunc.model.database import Database, DeriveStep
from genfunc.model.decklist import Decklist
from genfunc.model.formats import (
    Format,
    Omission,
    Untested,
    changed_format,
    check_declared,
    definition_of,
    files_of,
    most_cards_picked,
    omission_of,
    texts_of,
    untested_of,
)
from genfunc.values import Doubt, Number, Value

__all__ = [
    "ONE_PICK",
    "Card",
    "CardChoice",
    "Cards",
    "Choice",
    "Database",
    "Decklist",
    "DeriveStep",
    "Doubt",
    "Format",
    "Number",
    "Omission",
    "PickedValue",
    "SeveralCards",
    "SeveralOptions",
    "Untested",
    "Value",
    "changed_card",
    "changed_format",
    "check_declared",
    "choice_of",
    "definition_of",
    "distinct_cards",
    "files_of",
    "key_of",
    "most_cards_picked",
    "omission_of",
    "pick_range",
    "pick_text",
    "range_text",
    "repeated_keys",
    "split_pick",
    "texts_of",
    "trusted_card",
    "untested_of",
]
