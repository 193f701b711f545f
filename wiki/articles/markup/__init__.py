"""The article syntax: parsing it, expanding includes, and making trusted HTML."""
