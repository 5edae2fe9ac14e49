"""From matched text to typed values: transforms, types and conditions."""
