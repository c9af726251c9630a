"""One module for each command, named in `group.COMMANDS` and holding a click `command`.

A command passes its options to the `api` function of the same name, prints the result, and returns
the exit status, or None for 0.
"""
