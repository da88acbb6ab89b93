comb_sources = []
