"""What `gen count` prints: one set of tables, in several formats."""
