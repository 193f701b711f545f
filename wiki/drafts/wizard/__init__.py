"""Makes a new game's first rulings, rules and article, from answers about how its charge works."""
