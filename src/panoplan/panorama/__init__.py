"""Reading, checking, resampling and levelling 360° photos."""
