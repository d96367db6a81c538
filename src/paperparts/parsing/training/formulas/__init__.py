"""Training the model that finds inline formulas."""
