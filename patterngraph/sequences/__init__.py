"""The sequence database, patterns, and containment between them."""
