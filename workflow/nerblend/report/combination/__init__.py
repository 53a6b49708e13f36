"""What people read of a study that combines systems."""
