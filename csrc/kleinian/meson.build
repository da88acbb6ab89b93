kleinian_sources = files('blocking.c', 'expander.c')
