"""Multiway partitioning: assignment to targets, load balancing and bin packing."""
