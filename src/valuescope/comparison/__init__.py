"""Compares two runs, and decides a release gate."""
