"""Checks of the NEON assembly, which read its final text and share no code with the engine that wrote it."""
