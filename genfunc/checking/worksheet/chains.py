from genfunc.checking.worksheet.check import check_text  # TEMP  # noqa
