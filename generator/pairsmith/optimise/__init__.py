"""Variant search, sharing, reduction placement, ranges, buffers and counts."""
