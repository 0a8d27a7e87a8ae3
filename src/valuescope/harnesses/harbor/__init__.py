"""Cases as Harbor tasks, and the logs of harnesses that were run elsewhere."""
