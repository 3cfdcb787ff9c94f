//! The player's own folder: settings, lenses, saved armies and battles.

mod sources;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use calibration::{Lens, Table};
use rules::{Army, Referee, Settings};
use serde::{Deserialize, Serialize};
use text::{Document, Key, Problem};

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
#[non_exhaustive]
pub enum HomeError {
    /// The system has no folder for a user's data.
    #[error("this account has no folder for its data; set BRIKSCOPE_HOME to a folder for settings and battles")]
    Homeless,
    /// A file could not be read or written.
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
#[non_exhaustive]
pub struct Preferences {
    /// What the last new battle was played under.
    pub settings: Option<Settings>,
    /// The names of its sides.
    pub sides: Vec<String>,
    /// The table and cameras that were last set up.
    pub rig: Option<Rig>,
    /// The table that sheets were printed for since then, which gives the tags' sizes.
    pub printed: Option<Table>,
    /// Whether to print on Letter paper rather than A4.
    pub letter_paper: bool,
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
        match lens.filter(|_| !is_numbered(source)) {
            Some(lens) => self.lenses.insert(source.to_owned(), lens),
            None => self.lenses.remove(source),
        };
    }

    /// Keeps a rig for next time, with each lens that belongs to one particular camera.
    pub fn set_rig(&mut self, mut rig: Rig) {
        for camera in &mut rig.cameras {
            self.set_lens(&camera.source, camera.lens.take());
            camera.lens = self.lens(&camera.source).cloned();
        }
        (self.rig, self.printed) = (Some(rig), None);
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
#[non_exhaustive]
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
        let path = self.folder.join(SETTINGS);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Preferences::default()),
            read => read.map_err(failed(&path))?,
        };
        let damaged = |cause| HomeError::Damaged { path: path.clone(), cause };
        let stored: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        match stored["version"].as_u64() {
            Some(version) if version > u64::from(VERSION) => Err(HomeError::Newer { path, version }),
            _ => serde_json::from_value(stored).map_err(damaged),
        }
    }

    /// Changes what is remembered. Damaged settings are set aside, and a later release's are never overwritten.
    pub fn remember(&self, change: impl FnOnce(&mut Preferences)) -> Result<(), HomeError> {
        let path = self.folder.join(SETTINGS);
        let mut preferences = match self.preferences() {
            Err(HomeError::Damaged { .. }) => {
                fs::rename(&path, unused(&self.folder, "settings-damaged", ".json")).map_err(failed(&path))?;
                Preferences::default()
            }
            read => read?,
        };
        change(&mut preferences);
        let stored = serde_json::to_vec_pretty(&Stored { version: VERSION, preferences: &preferences });
        let bytes = stored.map_err(io::Error::from).map_err(failed(&path))?;
        // They can hold a stream's password.
        match fs::read(&path) {
            Ok(old) => {
                files::make_private(&path);
                files::update(&path, &old, &bytes)?;
            }
            Err(_) => files::create_private(&path, &bytes)?,
        }
        Ok(())
    }

    /// The armies saved for `referee`'s ruleset, and what is wrong with any that it cannot field.
    pub fn armies(&self, referee: &Referee) -> Vec<Result<Army, Problem>> {
        let is_ours = |path: &PathBuf| Heading::of(path).is_none_or(|army| army.rules == referee.ruleset().key);
        self.army_files().into_iter().filter(is_ours).map(|path| referee.read_army(&Document::read(&path)?)).collect()
    }

    /// Saves an army, in place of the one with the same name and rules. Returns its file.
    pub fn save_army(&self, army: &Army) -> Result<PathBuf, HomeError> {
        let fresh =
            || unused(&self.folder.join("armies"), &file_name(&format!("{} {}", army.rules, army.name)), ".toml");
        let path = self.file_of(army).unwrap_or_else(fresh);
        write_whole(&path, army.to_toml().as_bytes()).map_err(failed(&path))?;
        Ok(path)
    }

    /// Every battle in the home and each one lately opened elsewhere, the last played first.
    pub fn battles(&self) -> Vec<SavedBattle> {
        let mut folders = entries(&self.folder.join("battles"));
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
        unused(&self.folder.join("battles"), &name, "")
    }

    /// Lists a battle among [`battles`](Self::battles), wherever it is kept.
    pub fn note_battle(&self, folder: &Path) -> Result<(), HomeError> {
        let folder = fs::canonicalize(folder).map_err(failed(folder))?;
        if folder.parent() == fs::canonicalize(self.folder.join("battles")).ok().as_deref() {
            return Ok(());
        }
        self.remember(|preferences| {
            preferences.elsewhere.retain(|other| *other != folder);
            preferences.elsewhere.insert(0, folder);
            preferences.elsewhere.truncate(MOST_ELSEWHERE);
        })
    }

    fn army_files(&self) -> Vec<PathBuf> {
        let mut files = entries(&self.folder.join("armies"));
        files.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
        files
    }

    fn file_of(&self, army: &Army) -> Option<PathBuf> {
        let is_same = |other: Heading| other.rules == army.rules && other.name == Key::new(&army.name);
        self.army_files().into_iter().find(|path| Heading::of(path).is_some_and(is_same))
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

/// As much of an army file as tells it from the others.
#[derive(Deserialize)]
struct Heading {
    #[serde(default)]
    name: Key,
    rules: Key,
}

impl Heading {
    fn of(path: &Path) -> Option<Self> {
        Document::read(path).ok()?.toml().ok()
    }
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
fn file_name(typed: &str) -> String {
    let letters = typed.chars().take(LONGEST_NAME).map(|letter| if letter.is_alphanumeric() { letter } else { ' ' });
    Key::new(&letters.collect::<String>()).to_string()
}

/// `stem` and `ending` in `folder`, with a number between them if that is taken.
fn unused(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let plain = folder.join(format!("{stem}{ending}"));
    let numbered = (2_u32..).map(|number| folder.join(format!("{stem}-{number}{ending}")));
    std::iter::once(plain.clone()).chain(numbered).find(|path| !path.exists()).unwrap_or(plain)
}

/// Writes a file so that a crash or a full disk leaves either all of the old one or all of the new.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
