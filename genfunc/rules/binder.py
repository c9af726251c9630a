from genfunc.rules.compile import Compiler as Binder  # TEMP  # noqa
