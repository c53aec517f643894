"""One module for each kind of source. Its `build(job)` turns upstream files into a part of a release."""
