from genfunc.api.check import check  # TEMP  # noqa
from genfunc.api.explain import explain  # TEMP  # noqa
