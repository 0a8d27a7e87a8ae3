"""Reads logs of conversations, whichever tool wrote them."""
