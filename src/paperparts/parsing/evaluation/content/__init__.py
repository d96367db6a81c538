"""What a parsed paper says, scored against the JATS XML of its publisher. docs/evaluation.md defines the measures."""
