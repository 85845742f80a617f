"""Sentence splitting, tokenization, stemming and language identification."""
