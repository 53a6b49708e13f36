"""What people read of a gene-name study."""
