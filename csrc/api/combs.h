/* Fixed-base combs. */
