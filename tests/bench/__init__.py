"""The benchmark: the real programs through nginx, with their peers beside them."""
