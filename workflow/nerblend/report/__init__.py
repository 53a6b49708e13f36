"""Tables, figures, claims and the HTML report, all drawn from count tables."""
