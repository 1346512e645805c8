"""What differs between two logs."""
