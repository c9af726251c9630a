from genfunc.rules.inventory import owned_copies  # TEMP  # noqa
from genfunc.rules.compile import inventory_of as stock_of  # TEMP  # noqa
