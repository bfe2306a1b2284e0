"""The matchmaker service: pools, challenges and rematches."""
