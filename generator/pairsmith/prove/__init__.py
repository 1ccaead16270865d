"""The checkers that must pass before anything is written."""
