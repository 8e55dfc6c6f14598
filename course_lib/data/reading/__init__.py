"""The steps behind `read_table`: a file becomes a grid of text, then a header and rows, then typed columns."""
