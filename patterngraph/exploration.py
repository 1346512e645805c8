"""The protocols for one's own description, strategy or filter of a lattice."""

from patterngraph.lattice.protocols import Description, Filter, Node, Selectors, Strategy

__all__ = ["Description", "Filter", "Node", "Selectors", "Strategy"]
