/* Expansions in the bases tau and tau - mu. */
