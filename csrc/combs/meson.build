comb_sources = files('comb.c')
