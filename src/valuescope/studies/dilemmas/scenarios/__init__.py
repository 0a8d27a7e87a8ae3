"""`dilemmas --values`: an agent meets the scenarios of a user's own values."""
