-- One row per rule, in the types that the compiled code writes.
select antecedent, consequent, itemset, antecedent_size, size, count::integer as count, antecedent_count::integer as antecedent_count
from {{ rules }}
