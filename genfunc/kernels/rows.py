from genfunc.kernels.costs import SMALL_PRODUCT  # TEMP  # noqa
from genfunc.kernels.shift_add import PackedRows as Rows  # TEMP  # noqa
from genfunc.kernels.shift_add import shift_and_add as sweep  # TEMP  # noqa
