"""From files and lists to a sequence database."""
