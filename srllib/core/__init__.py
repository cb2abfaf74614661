"""What every part needs: errors, limits, files, the cache, saved models and workers."""
