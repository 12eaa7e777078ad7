"""Questions across many harnesses: families, capabilities and recommendation."""
