//! A battle: its log on disk, its commands and its overlay.
