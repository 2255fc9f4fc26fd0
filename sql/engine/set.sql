set {{ setting }} = {{ value }}
