"""The ring Z[τ], its digit sets, and plans for building the digits' multiples of a point."""
