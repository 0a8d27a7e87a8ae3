"""The kinds of data that studies use: built in, from a data pack, or from a user's file."""
