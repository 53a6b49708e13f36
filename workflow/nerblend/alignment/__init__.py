"""Matching one file's text and documents to another's."""
