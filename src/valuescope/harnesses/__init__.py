"""What an agent acts in: our own loop, outside programs, and Harbor. It knows no study."""
