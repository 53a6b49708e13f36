"""Systems and their combinations on one test corpus."""
