"""The sections of the C API. Each module gives the variables of its two templates in templates/library."""
