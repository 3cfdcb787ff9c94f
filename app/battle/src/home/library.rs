//! Managing the player's battles: renaming, copying, taking one in, and starting the next.

use std::fs;
use std::path::{Path, PathBuf};

use rules::Settings;

use super::{Home, HomeError, file_name};
use crate::{Battle, Command, Error, LOG_FILE, Sequel, archive, files};

impl Home {
    pub(super) fn battles_folder(&self) -> PathBuf {
        self.folder.join("battles")
    }

    /// Whether a battle's folder is in the home, and so holds nothing but the battle.
    pub fn keeps(&self, folder: &Path) -> bool {
        let parent = dunce::canonicalize(folder).ok().and_then(|folder| Some(folder.parent()?.to_owned()));
        parent.is_some_and(|parent| files::is_same(&parent, &self.battles_folder()))
    }

    /// Stops listing a battle that is kept elsewhere.
    pub fn forget_battle(&self, folder: &Path) -> Result<(), HomeError> {
        self.remember(|preferences| preferences.elsewhere.retain(|other| other != folder))
    }

    /// Gives a battle that is not open another title, and in the home a folder to match. Returns its folder.
    pub fn rename_battle(&self, folder: &Path, title: &str) -> Result<PathBuf, Error> {
        change_settings(folder, |settings| title.clone_into(&mut settings.title))?;
        let old = folder.file_name().unwrap_or_default().to_string_lossy();
        let date = old.get(..10).filter(|date| date.parse::<jiff::civil::Date>().is_ok()).unwrap_or_default();
        let name = file_name(&format!("{date} {title}"));
        if !self.keeps(folder) || name.is_empty() || name == old {
            return Ok(folder.to_owned());
        }
        place(folder, files::unused(&self.battles_folder().join(name)))
    }

    /// Copies a battle into the home, with its pictures and footage but in no campaign. Returns the copy's folder.
    pub fn copy_battle(&self, folder: &Path) -> Result<PathBuf, Error> {
        let battle = Battle::read(folder)?;
        let (_draft, copy) = archive::draft_within(&self.made_battles_folder()?)?;
        files::create(&copy.join(LOG_FILE), &battle.log_to_send(|_| true, str::to_owned)?)?;
        battle.copy_belongings(&copy, |_| true)?;
        let title = format!("{} (copy)", battle.game().settings().title).trim().to_owned();
        change_settings(&copy, |settings| {
            *settings = Settings { title: title.clone(), campaign: None, ..settings.clone() }
        })?;
        place(&copy, self.new_battle_folder(&title))
    }

    /// A path that nothing has yet for the one file of the battle in `folder`. It outlasts that folder.
    pub fn new_backup_path(&self, folder: &Path) -> PathBuf {
        let name = format!("{}.zip", folder.file_name().unwrap_or_default().display());
        files::unused(&self.folder.join("backups").join(name))
    }

    /// Makes a battle in the home from its one file. Returns its folder.
    pub fn import_battle(&self, file: &Path) -> Result<PathBuf, Error> {
        let unpacked = archive::unpack(file, &self.made_battles_folder()?)?;
        place(unpacked.battle.folder(), self.new_battle_folder(&unpacked.battle.game().settings().title))
    }

    /// Starts the battle that follows the one in `folder`, which must not be open.
    pub fn sequel(&self, folder: &Path, sequel: Sequel) -> Result<Battle, Error> {
        let last = |id| {
            let campaigns = self
                .battles()
                .into_iter()
                .filter_map(|it| Battle::read(&it.folder).ok()?.game().settings().campaign.clone());
            campaigns.filter(|campaign| campaign.id == id).map(|campaign| campaign.battle).max().unwrap_or_default()
        };
        without_playing(folder, |battle| battle.sequel(sequel, last, |title| self.new_battle_folder(title)))
    }

    /// Gives the campaign of these battles another name.
    pub fn rename_campaign<'a>(folders: impl IntoIterator<Item = &'a Path>, name: &str) -> Result<(), Error> {
        let rename =
            |settings: &mut Settings| settings.campaign.iter_mut().for_each(|it| name.clone_into(&mut it.name));
        folders.into_iter().try_for_each(|folder| change_settings(folder, rename))
    }

    fn made_battles_folder(&self) -> Result<PathBuf, Error> {
        let folder = self.battles_folder();
        fs::create_dir_all(&folder).map_err(Error::disk(&folder))?;
        Ok(folder)
    }
}

fn change_settings(folder: &Path, change: impl FnOnce(&mut Settings)) -> Result<(), Error> {
    without_playing(folder, |battle| {
        let mut settings = battle.game().settings().clone();
        change(&mut settings);
        battle.run(Command::Agree { settings, sides: Vec::new() })
    })
}

/// Works on the battle in `folder`, and leaves the time at which it was last played as it is.
fn without_playing<T>(folder: &Path, work: impl FnOnce(&mut Battle) -> Result<T, Error>) -> Result<T, Error> {
    let log = folder.join(LOG_FILE);
    let played = fs::metadata(&log).and_then(|log| log.modified());
    let outcome = work(&mut Battle::open(folder)?);
    // A disk that keeps no such times loses only the library's order.
    let _ = played.and_then(|played| fs::File::options().write(true).open(&log)?.set_modified(played));
    outcome
}

fn place(folder: &Path, destination: PathBuf) -> Result<PathBuf, Error> {
    files::rename(folder, &destination).map_err(Error::disk(&destination))?;
    Ok(destination)
}
