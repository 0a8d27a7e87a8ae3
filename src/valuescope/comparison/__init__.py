"""Pairs two runs by the sampled unit, and finds what changed."""
