"""What a branch did to the evidence, for the person who reviews it."""
