"""Works out what a rulebook asks to have drawn: lanes, charts and tables."""
