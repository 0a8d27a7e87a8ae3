"""A study's figures, the views and claims that are made of them, and the report's parts."""
