from genfunc.display.layout import aligned as aligned  # TEMP
