from genfunc.rules.ir import RowCondition as Claim  # TEMP  # noqa
from genfunc.rules.ir import RowNot as Negated  # TEMP  # noqa
from genfunc.rules.ir import RowCompare as Comparison  # TEMP  # noqa
from genfunc.rules.ir import RowSeparate as Separation  # TEMP  # noqa
from genfunc.rules.ir import RowOnly as Only  # TEMP  # noqa
from genfunc.rules.ir import RowEach as Each  # TEMP  # noqa
