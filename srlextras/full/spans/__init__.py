"""The span model that every stage of the full tagger uses: arrays, and no linguistics."""
