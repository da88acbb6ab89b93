recode_sources = files('integer.c', 'recode.c', 'reduce.c', 'tau.c')
