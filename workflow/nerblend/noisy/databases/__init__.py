"""Readers of FlyBase, GAF and NCBI files."""
