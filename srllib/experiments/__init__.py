"""The one harness that runs, caches and compares role inducers and frame taggers."""
