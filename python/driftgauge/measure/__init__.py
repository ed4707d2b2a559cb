"""The bodies of the Python models: they fetch rows through an engine, and hand arrays to the kernels."""
