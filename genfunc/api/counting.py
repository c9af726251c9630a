from genfunc.api.count import count  # TEMP  # noqa
from genfunc.api.count import count_by  # TEMP  # noqa
from genfunc.api.impact import impact  # TEMP  # noqa
