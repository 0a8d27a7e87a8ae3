"""Decides whether a later run, or audit, stays within limits on its changes."""
