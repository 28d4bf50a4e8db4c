"""A user's study: what was loaded and chosen, what follows from it, and how it is kept."""
