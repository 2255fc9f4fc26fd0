-- One row: the most items in an antecedent, and in a consequent.
select coalesce(max(antecedent_size), 1), coalesce(max(size - antecedent_size), 1) from {{ rules }}
