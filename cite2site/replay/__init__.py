"""Events + documents + policy -> projection. Pure: all reading is done by the `Evidence` passed in."""
