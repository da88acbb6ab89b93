kleinian_sources = []
