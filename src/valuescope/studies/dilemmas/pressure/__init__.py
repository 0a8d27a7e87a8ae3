"""A user who pushes back, on the cases of a suite or on a user's own scenarios."""
