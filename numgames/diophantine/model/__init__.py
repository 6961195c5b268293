"""The data types that presolve, the subsolvers and the drivers share."""
