{{ step }} transaction
