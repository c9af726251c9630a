from genfunc.rules.choices import fixed_value  # TEMP  # noqa
from genfunc.rules.choices import is_unowned  # TEMP  # noqa
