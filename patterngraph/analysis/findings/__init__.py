"""What sets a class of cases apart: subgroup discovery on sequences and attributes."""
