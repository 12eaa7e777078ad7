"""Output formats. A view describes a result once, in blocks; each format draws the blocks."""
