"""The tools that write, one to a file."""
