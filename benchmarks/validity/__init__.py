"""Every claim and headline figure, on scripted subjects whose truth is known."""
