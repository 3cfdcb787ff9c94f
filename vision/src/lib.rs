//! Finds and follows tagged pieces in camera frames.
