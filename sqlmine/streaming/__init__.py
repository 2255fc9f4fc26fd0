"""Streams: the batches taken in so far, and the counts that make the next one cheap."""
