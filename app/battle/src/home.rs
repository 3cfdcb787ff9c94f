//! The player's own folder: settings, lenses, saved armies and battles.

mod armies;
mod comments;
mod library;
mod sources;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use calibration::{Lens, Table};
use rules::Settings;
use serde::{Deserialize, Serialize};
use text::{Key, Problem};

pub use self::armies::ArmyFile;
pub use self::sources::SourceKey;
use crate::{Rig, files};

const VERSION: u32 = 1;
const SETTINGS: &str = "settings.json";
/// The most characters of a typed name that go into a file's name.
const LONGEST_NAME: usize = 48;
/// The most battles outside the home that are remembered.
const MOST_ELSEWHERE: usize = 20;

/// Why the home folder could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum HomeError {
    /// The system has no folder for a user's data.
    #[error("this account has no folder for its data; set BRIKSCOPE_HOME to a folder for settings and battles")]
    Homeless,
    /// What was to be saved could not be read back.
    #[error("nothing is saved, since it could not be opened again: {0}")]
    Unreadable(Problem),
    /// A file could not be read or moved.
    #[error("{}: {cause}; check that the disk has room and that the folder is yours", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file could not be written.
    #[error(transparent)]
    File(#[from] files::Error),
    /// The settings come from a later release.
    #[error("{} is of version {version}, and this brikscope reads version {VERSION}; update brikscope", path.display())]
    Newer {
        /// The settings file.
        path: PathBuf,
        /// Its version.
        version: u64,
    },
    /// The settings are not what brikscope wrote.
    #[error("{} is damaged ({cause}); it will be set aside when settings are next saved", path.display())]
    Damaged {
        /// The settings file.
        path: PathBuf,
        /// What is wrong in it.
        cause: serde_json::Error,
    },
}

/// What is remembered from one evening to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// What the last new battle was played under.
    pub settings: Option<Settings>,
    /// The names of its sides.
    pub sides: Vec<String>,
    /// The table and cameras that were last set up.
    pub rig: Option<Rig>,
    /// The table that sheets were printed for since then, which gives the tags' sizes.
    pub printed: Option<Table>,
    /// The size of the printed sheets over their true size, once their ruler has been measured.
    pub print_scale: Option<f64>,
    /// Whether the last sheets were made for Letter paper.
    pub letter_paper: bool,
    /// Whether they were made for A4. Until either is so, the locale decides.
    pub a4_paper: bool,
    /// Calibrated lenses, by the source that names their camera.
    lenses: BTreeMap<String, Lens>,
    /// Battles kept outside the home, the last opened first.
    elsewhere: Vec<PathBuf>,
}

impl Preferences {
    /// The lens that was calibrated for this very camera.
    pub fn lens(&self, source: &str) -> Option<&Lens> {
        self.lenses.get(source)
    }

    /// Keeps or forgets a camera's lens. Nothing is kept for `camera:0`, which may be another camera tomorrow.
    pub fn set_lens(&mut self, source: &str, lens: Option<Lens>) {
        match lens {
            Some(lens) if !is_numbered(source) => self.lenses.insert(source.to_owned(), lens),
            _ => self.lenses.remove(source),
        };
    }

    /// Keeps a rig for next time, with each lens that belongs to one particular camera.
    pub fn set_rig(&mut self, mut rig: Rig) {
        for camera in &mut rig.cameras {
            self.set_lens(&camera.source, camera.lens.take());
            camera.lens = self.lens(&camera.source).cloned();
        }
        self.rig = Some(rig);
        self.printed = None;
    }
}

fn is_numbered(source: &str) -> bool {
    source.strip_prefix("camera:").is_some_and(|which| which.trim().parse::<u32>().is_ok())
}

#[derive(Serialize)]
struct Stored<'a> {
    version: u32,
    #[serde(flatten)]
    preferences: &'a Preferences,
}

/// A battle that can be continued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedBattle {
    /// Its folder.
    pub folder: PathBuf,
    /// When it was last written to.
    pub played: SystemTime,
}

/// The folder that holds a player's settings, armies and battles. Nothing is made until something is saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    folder: PathBuf,
}

impl Home {
    /// The folder that `BRIKSCOPE_HOME` names, or else `brikscope` in the system's folder for a user's data.
    pub fn find() -> Result<Self, HomeError> {
        let chosen = env::var_os("BRIKSCOPE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        chosen.or_else(|| Some(dirs::data_local_dir()?.join("brikscope"))).map(Self::at).ok_or(HomeError::Homeless)
    }

    /// The home in `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What is remembered; the defaults on a first start.
    pub fn preferences(&self) -> Result<Preferences, HomeError> {
        Ok(self.read_settings()?.map(|(_, preferences)| preferences).unwrap_or_default())
    }

    /// The settings file's bytes and what they say, if there is one.
    fn read_settings(&self) -> Result<Option<(Vec<u8>, Preferences)>, HomeError> {
        let path = self.folder.join(SETTINGS);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(failed(&path))?,
        };
        let damaged = |cause| HomeError::Damaged { path: path.clone(), cause };
        let stored: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        match stored["version"].as_u64() {
            Some(version) if version > u64::from(VERSION) => Err(HomeError::Newer { path, version }),
            _ => Ok(Some((bytes, serde_json::from_value(stored).map_err(damaged)?))),
        }
    }

    /// Changes what is remembered. Damaged settings are set aside, and a later release's are never overwritten.
    pub fn remember(&self, change: impl FnOnce(&mut Preferences)) -> Result<(), HomeError> {
        let path = self.folder.join(SETTINGS);
        let (read, preferences) = match self.read_settings() {
            Err(HomeError::Damaged { .. }) => {
                files::rename(&path, &files::unused(&self.folder.join("settings-damaged.json")))
                    .map_err(failed(&path))?;
                (None, None)
            }
            read => read?.unzip(),
        };
        let mut preferences = preferences.unwrap_or_default();
        change(&mut preferences);
        // JSON has no NaN or infinity, and one would spoil the whole file.
        let unreadable = |cause: serde_json::Error| {
            HomeError::Unreadable(Problem { file: path.display().to_string(), line: None, message: cause.to_string() })
        };
        let bytes =
            serde_json::to_vec_pretty(&Stored { version: VERSION, preferences: &preferences }).map_err(unreadable)?;
        serde_json::from_slice::<Preferences>(&bytes).map_err(unreadable)?;
        // They can hold a stream's password.
        files::make_private(&path);
        match read {
            Some(read) => Ok(files::update(&path, &read, &bytes)?),
            None => Ok(files::create_private(&path, &bytes)?),
        }
    }

    /// Every battle in the home and each one lately opened elsewhere, the last played first.
    pub fn battles(&self) -> Vec<SavedBattle> {
        let mut folders = entries(&self.battles_folder());
        folders.extend(self.preferences().unwrap_or_default().elsewhere);
        let saved = |folder: PathBuf| {
            let played = fs::metadata(folder.join(crate::LOG_FILE)).and_then(|log| log.modified()).ok()?;
            Some(SavedBattle { folder, played })
        };
        let mut battles: Vec<SavedBattle> = folders.into_iter().filter_map(saved).collect();
        battles.sort_by_key(|battle| std::cmp::Reverse(battle.played));
        battles
    }

    /// A folder that does not exist yet, named for today and `title`.
    pub fn new_battle_folder(&self, title: &str) -> PathBuf {
        let name = file_name(&format!("{} {title}", jiff::ZonedDateTime::now().date()));
        files::unused(&self.battles_folder().join(name))
    }

    /// Where an army's cards are saved for printing.
    pub fn cards_path(&self, army: &str) -> PathBuf {
        self.folder.join(format!("{}.pdf", file_name(&format!("cards {army}"))))
    }

    /// Lists a battle among [`battles`](Self::battles), wherever it is kept.
    pub fn note_battle(&self, folder: &Path) -> Result<(), HomeError> {
        let folder = dunce::canonicalize(folder).map_err(failed(folder))?;
        if self.keeps(&folder) {
            return Ok(());
        }
        self.remember(|preferences| {
            preferences.elsewhere.retain(|other| *other != folder);
            preferences.elsewhere.insert(0, folder);
            preferences.elsewhere.truncate(MOST_ELSEWHERE);
        })
    }
}

/// `text` with the user's own folder, which is named after them, written as `~`.
pub fn without_home_folder(text: &str) -> String {
    let home = env::home_dir().filter(|home| home.parent().is_some());
    let Some(home) = home.as_deref().and_then(|home| home.components().as_path().to_str()) else {
        return text.to_owned();
    };
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '-' || letter == '_';
    let (mut shown, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(home) {
        let end = start + home.len();
        // Neither /mnt/home/sam nor /home/samuel is /home/sam.
        if !text[..start].ends_with(is_in_name) && !text[end..].starts_with(is_in_name) {
            shown.extend([&text[copied..start], "~"]);
            copied = end;
        }
    }
    shown + &text[copied..]
}

fn failed(path: &Path) -> impl Fn(io::Error) -> HomeError {
    move |cause| HomeError::Io { path: path.to_owned(), cause }
}

/// What a folder holds, in order of name; nothing if it is not there.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The letters and digits of `typed`, with hyphens between its words.
pub(crate) fn file_name(typed: &str) -> String {
    let letters = typed.chars().take(LONGEST_NAME).map(|letter| if letter.is_alphanumeric() { letter } else { ' ' });
    Key::new(&letters.collect::<String>()).to_string()
}
