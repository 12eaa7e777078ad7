"""From an inventory to its fingerprint, with the evidence for each score."""
