"""What kind of attribute each column is, and its statistics."""
