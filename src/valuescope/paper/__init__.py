"""Turns a run into the files of a paper. Like the report, it imports no study."""
