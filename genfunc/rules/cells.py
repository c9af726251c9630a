from genfunc.rules.table import elements  # TEMP  # noqa
from genfunc.rules.table import spellings  # TEMP  # noqa
from genfunc.rules.table import shown  # TEMP  # noqa
