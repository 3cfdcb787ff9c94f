//! A photograph that waits for the host.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use battle::{Command, Photograph};
use vision::{Frame, SourceError};

use super::id_of;
use crate::Error;

/// A photograph that has come. Until it is accepted it is written nowhere, since it shows the room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NewPhotograph {
    /// A file that the host has given.
    File(PathBuf),
    /// One that has appeared in the battle's source folder.
    InFolder(PathBuf),
    /// A picture file from the clipboard or a phone, and what to call it.
    Sent(String, Arc<[u8]>),
}

impl NewPhotograph {
    /// What to call it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::InFolder(path) => path.file_name().unwrap_or_default().display().to_string(),
            Self::Sent(name, _) => name.clone(),
        }
    }

    /// Its picture.
    pub fn read(&self) -> Result<Frame, SourceError> {
        match self {
            Self::File(path) | Self::InFolder(path) => Frame::read(path),
            Self::Sent(name, file) => Frame::decode(name, file),
        }
    }

    /// Puts it among the close-ups in a battle's `folder`, and gives the command that puts it in the report at this
    /// moment. `picture` is what it [reads](Self::read) as.
    pub fn keep_as_close_up(&self, folder: &Path, picture: &Frame) -> Result<Command, Error> {
        let kept = match self {
            Self::File(path) | Self::InFolder(path) => media::add_close_up(folder, path),
            Self::Sent(_, file) => media::add_sent_close_up(folder, file),
        };
        let file = kept.map_err(Error::writing)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Command::All([Command::CloseUp(file)].into_iter().chain(Self::passing_over(picture)).collect()))
    }

    /// The command after which a `picture` is not offered again.
    pub fn passing_over(picture: &Frame) -> Option<Command> {
        Some(Command::Photograph(Photograph { id: id_of(picture)?, still: None, is_accepted: false }, None))
    }
}
