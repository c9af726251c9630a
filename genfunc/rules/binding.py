from genfunc.rules.instance import Instance as Binding  # TEMP  # noqa
from genfunc.rules.scope import Remarks  # TEMP  # noqa
