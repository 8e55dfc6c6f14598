"""The course's data sets, and the reader for your own table."""
