"""The design of Dimitrov et al., section 4."""
