from genfunc.symbolic.plan import Plan  # TEMP  # noqa
