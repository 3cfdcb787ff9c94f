//! The addresses and paths of the sources that this computer's player has set up.
//!
//! A battle is passed on, so its log holds only a harmless name for each, and a key to a file here. Nobody else can
//! guess a key, so it also tells the player's own sources from those that a received battle names.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Home;
use crate::{Battle, RigCamera, files};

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

    /// Every file that a battle has had as a source, so that nothing is written over one. They are not for reading:
    /// the log may be somebody else's.
    pub fn source_files(&self, battle: &Battle) -> Vec<PathBuf> {
        let source = |camera: &RigCamera| camera.key.and_then(|key| self.source(key)).unwrap_or(camera.source.clone());
        let sources = battle.rigs().iter().flat_map(|(_, rig)| &rig.cameras).map(source);
        // Even a look at such a path makes Windows connect to another computer.
        let is_local = |source: &String| !source.replace('\\', "/").starts_with("//");
        sources.filter(is_local).map(|source| battle.folder().join(source)).collect()
    }

    fn source_file(&self, key: SourceKey) -> PathBuf {
        self.folder.join("sources").join(key.0.to_string())
    }
}
