from genfunc.rules.inventory import Inventory as Stock  # TEMP  # noqa
from genfunc.rules.inventory import CardId  # TEMP  # noqa
