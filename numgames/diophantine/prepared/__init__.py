"""A prepared equation, and the lookup tables that answer repeated queries on its row."""
