"""Every method on a real model, with an effect planted by its prompt."""
