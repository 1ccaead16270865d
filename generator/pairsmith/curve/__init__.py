"""From a YAML spec to an immutable, validated Curve."""
