"""Each module here is a choice of `algorithm`. Its function `mine` is a `Miner`: see model.py."""
