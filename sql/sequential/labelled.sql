-- One row per item that has one of these labels.
select text from {{ labels }} where label in {{ named }}
