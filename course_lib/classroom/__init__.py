"""Assignments and grading: ``course assign`` and ``course grade``.

Students import only ``practice``, which needs no nbgrader. So this file imports nothing.
"""
