"""A subclass of `FlowResults` for each command, with its figures, findings and views."""
