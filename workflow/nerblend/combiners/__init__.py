"""Models that merge several taggers' outputs."""
