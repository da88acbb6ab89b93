recode_sources = files('integer.c', 'passes.c', 'recode.c', 'reduce.c', 'tau.c')
