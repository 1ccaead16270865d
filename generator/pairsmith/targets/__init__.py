"""One small module per target: instructions, ABI, inner row and costs."""
