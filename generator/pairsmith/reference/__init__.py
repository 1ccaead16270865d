"""Pairings straight from their definitions, sharing no formula with the generated code."""
