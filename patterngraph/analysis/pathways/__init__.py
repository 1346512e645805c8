"""A few partial orders that divide the cases. `dividing` has the way from a log to them."""
