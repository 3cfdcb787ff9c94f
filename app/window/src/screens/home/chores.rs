//! What is done to battles in the library on another thread, since their footage can be large.

use std::path::{Path, PathBuf};

use battle::{Battle, Home};
use media::Request;

use crate::job::{JobProgress, JobResult};

pub(super) enum Chore {
    Rename(PathBuf, String),
    RenameCampaign(Vec<PathBuf>, String),
    Copy(PathBuf),
    /// Save it as one file.
    Pack {
        folder: PathBuf,
        with_footage: bool,
    },
    /// Make a battle from its one file.
    Unpack(PathBuf),
    Delete(PathBuf),
    /// Stop listing one that is kept outside the home.
    Forget(PathBuf),
}

pub(super) enum Outcome {
    /// The list is out of date.
    Changed(&'static str),
    /// The file, and what there is to say about it.
    Packed(PathBuf, Vec<String>),
    /// The new battle's folder.
    Unpacked(PathBuf),
}

impl Chore {
    /// What players read while it is done.
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Rename(..) | Self::RenameCampaign(..) => "Renaming",
            Self::Copy(_) => "Copying the battle",
            Self::Pack { .. } => "Packing the battle",
            Self::Unpack(_) => "Unpacking the battle",
            Self::Delete(_) | Self::Forget(_) => "Removing the battle",
        }
    }

    pub(super) fn run(self, home: &Home, progress: &JobProgress) -> JobResult<Outcome> {
        Ok(Outcome::Changed(match self {
            Self::Rename(folder, title) => home.rename_battle(&folder, &title).map(|_| "The battle is renamed")?,
            Self::RenameCampaign(folders, name) => Home::rename_campaign(folders.iter().map(PathBuf::as_path), &name)
                .map(|()| "The campaign is renamed")?,
            Self::Copy(folder) => home.copy_battle(&folder).map(|_| "The copy is at the top of the list")?,
            Self::Delete(folder) => delete(&folder).map(|()| "The battle is in the system's bin")?,
            Self::Forget(folder) => home.forget_battle(&folder).map(|()| "Its folder is left as it is")?,
            Self::Pack { folder, with_footage } => return pack(home, &folder, with_footage, progress),
            Self::Unpack(file) => return Ok(Outcome::Unpacked(home.import_battle(&file)?)),
        }))
    }
}

fn pack(home: &Home, folder: &Path, with_footage: bool, progress: &JobProgress) -> JobResult<Outcome> {
    let battle = Battle::read(folder)?;
    let archive = Some(home.new_backup_path(folder));
    let request = Request { archive, no_footage: !with_footage, ..Request::default() };
    let exported = media::export(&battle, &request, &mut |stage, share| progress.step(stage, share))?;
    Ok(Outcome::Packed(exported.files.into_iter().next().ok_or("no file was made")?, exported.notes))
}

fn delete(folder: &Path) -> JobResult<()> {
    if let Err(in_use @ battle::Error::InUse { .. }) = Battle::open(folder) {
        return Err(in_use.into());
    }
    let failed =
        |cause| format!("the system's bin did not take it ({cause}); use Show the folder, and delete it there");
    Ok(trash::delete(folder).map_err(failed)?)
}
