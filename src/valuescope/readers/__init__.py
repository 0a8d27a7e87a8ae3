"""Reads files as people save them: text, tables, documents and survey exports."""
