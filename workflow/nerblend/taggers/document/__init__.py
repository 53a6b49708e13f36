"""The default tagger: a CRF proposes entities, and boosted trees judge each in its document."""
