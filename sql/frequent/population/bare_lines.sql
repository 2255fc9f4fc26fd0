select basket, rank from {{ lines }}
