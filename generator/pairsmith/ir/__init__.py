"""The program at each level, with its interpreters."""
