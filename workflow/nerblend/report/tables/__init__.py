"""Tables for people, and their TSV, Markdown and LaTeX forms. A name stays text in each."""
