from genfunc.symbolic.derivation import derive as derivation  # TEMP  # noqa
from genfunc.symbolic.explanation import explain as explanation  # TEMP  # noqa
from genfunc.symbolic.plan import plan  # TEMP  # noqa
