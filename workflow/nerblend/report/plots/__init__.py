"""Figures as data, and their layout at any width."""
