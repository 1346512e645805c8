"""Every allowance for what earlier releases stored."""
