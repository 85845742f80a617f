"""The model loader, the shipped weights, embeddings and shared network layers."""
