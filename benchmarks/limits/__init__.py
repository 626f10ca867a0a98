"""Each stated limit, at it and past it."""
