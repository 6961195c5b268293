"""Problem features, and the subsolver specs for search and for counting."""
