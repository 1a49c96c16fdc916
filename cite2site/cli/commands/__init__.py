"""One module for each command, under its name. The docstring is its help, and `run` runs it.

A group has `COMMANDS` in place of `run`.
"""
