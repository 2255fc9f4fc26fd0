select min(len(slots)) from {{ sets }}
