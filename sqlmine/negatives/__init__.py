"""What people do not buy together: negative itemsets, and negatively correlated pairs."""
