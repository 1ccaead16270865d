"""Proves each scalar assembly kernel from its final instructions. It shares no logic with kernels/."""
