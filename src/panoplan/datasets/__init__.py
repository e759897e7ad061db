"""One reader per dataset, each yielding the same `Sample`."""
