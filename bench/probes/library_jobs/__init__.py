"""The jobs that time each builtin, and the means to run them."""
