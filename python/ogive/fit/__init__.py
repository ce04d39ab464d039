"""Minimax fitting: the source of Ogive's coefficients, and the `ogive-fit` tool.

The command is the stable interface; the modules here are internal. See docs/fitting.md.
"""
