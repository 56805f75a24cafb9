"""A result in the formats that other tools read: one thin module a format."""
