"""Hugging Face models for token classification. Only `network` imports PyTorch."""
