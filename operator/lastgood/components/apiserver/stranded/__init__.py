"""Finds the existing objects and role bindings that would not fit a candidate's settings.

What is sure to break is a risk. What may break, or is the very purpose of the setting, is a warning.
"""
