"""What chance would give a rule among comparable baskets. docs/baseline.md has the method."""
