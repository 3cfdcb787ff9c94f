//! Runs cameras, a battle and its recording together.
