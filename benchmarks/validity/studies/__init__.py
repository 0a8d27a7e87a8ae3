"""Scripted subjects and scenarios, by study."""
