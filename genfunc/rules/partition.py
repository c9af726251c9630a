from genfunc.rules.classes import Partition  # TEMP  # noqa
