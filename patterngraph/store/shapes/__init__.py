"""What versions and runs consist of in the graph, for all that reads, copies or deletes them."""
