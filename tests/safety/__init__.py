"""The rules that keep data safe, tried on real processes."""
