"""Pure measures: the formula, content overlap and search terms."""
