"""Reads a survey's export into columns of codes, with each person's id, country and weight."""
