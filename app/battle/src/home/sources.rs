//! The addresses and paths of the sources that this computer's player has set up.
//!
//! A battle is passed on, so its log holds only a harmless name for each, and a key to a file here. Nobody else can
//! guess a key, so it also tells the player's own sources from those that a received battle names.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Home;
use crate::files;

/// Stands in a log for a source that the home folder knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceKey(u64);

impl Home {
    /// Keeps a source, as the command line takes it, where only this user can read it.
    pub fn keep_source(&self, source: &str) -> Result<SourceKey, files::Error> {
        // JSON's numbers are exact up to 53 bits in every program that may rewrite a log.
        let key = SourceKey(rand::random::<u64>() >> 11);
        files::create_private(&self.source_file(key), source.as_bytes())?;
        Ok(key)
    }

    /// The source that was kept under `key`, if that was on this computer.
    pub fn source(&self, key: SourceKey) -> Option<String> {
        fs::read_to_string(self.source_file(key)).ok()
    }

    fn source_file(&self, key: SourceKey) -> PathBuf {
        self.folder.join("sources").join(key.0.to_string())
    }
}
