"""Settings, each declared once. Flags, config keys, arguments and the docs follow from that."""
