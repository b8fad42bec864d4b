"""The signs for and against each part of a claim. The calibration says what each is worth."""
