select min(key_1), max(key_1) from {{ lines }}
