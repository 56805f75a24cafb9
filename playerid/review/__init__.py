"""The page on which people check a result and correct it."""
