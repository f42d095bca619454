"""Writes random, well-typed leat programs that always end.

In tests/system, `python3 -m program_generator SEED [closed|script|session]` prints one.
"""
