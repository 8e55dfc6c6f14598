"""The mathematics of the course, one idea a file."""
