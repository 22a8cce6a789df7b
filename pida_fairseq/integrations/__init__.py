"""Adapters for training toolkits."""
