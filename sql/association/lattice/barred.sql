-- One row per item that may not be in a consequent.
select code from {{ items }} where flags & {{ flag }} = 0
