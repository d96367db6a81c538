"""What is written for one parsed paper."""
