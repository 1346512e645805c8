"""From an event table to sequences: columns, times and lifecycles."""
