//! Reads files as people type and save them.
