"""The one harness that runs and compares role inducers and frame taggers."""
