select antecedent, consequent, antecedent_size, size, count, antecedent_count from {{ rules }}
