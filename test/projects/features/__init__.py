"""The pieces that projects are made of. Each is a function that adds code to a draft, and prints its results."""
