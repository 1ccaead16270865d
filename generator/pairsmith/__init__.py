"""pairsmith generates pairing code from a curve spec. Every module here is private."""
