"""A CRF tagger: features, training with CRFsuite, decoding, and labels from lists."""
