//! The player's saved armies, a file each.

#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use rules::{Army, Referee};
use serde::Deserialize;
use text::{Document, Key, Problem};

use super::{Home, HomeError, comments, entries, file_name};
use crate::files;

/// An army and the file that it was read from.
#[derive(Clone, Debug, PartialEq)]
pub struct ArmyFile {
    /// What the file holds.
    pub army: Army,
    /// Where it is.
    pub path: PathBuf,
    document: Document,
}

impl ArmyFile {
    /// Reads an army for `referee`'s battle.
    pub fn read(path: &Path, referee: &Referee) -> Result<Self, Problem> {
        let document = Document::read(path)?;
        Ok(Self { army: referee.read_army(&document)?, path: path.to_owned(), document })
    }

    /// The file's bytes, if it may be replaced: nobody has protected it, or changed it since it was read.
    fn unchanged_bytes(&self) -> Option<Vec<u8>> {
        let bytes = fs::read(&self.path).ok()?;
        let is_same = Document::decode("", &bytes).ok()?.text() == self.document.text();
        (is_same && !fs::metadata(&self.path).ok()?.permissions().readonly()).then_some(bytes)
    }
}

impl Home {
    /// The armies saved for `referee`'s ruleset, and what is wrong with any that it cannot field.
    pub fn armies(&self, referee: &Referee) -> Vec<Result<ArmyFile, Problem>> {
        let is_ours = |path: &PathBuf| Heading::of(path).is_none_or(|army| army.rules == referee.ruleset().key);
        self.army_files().into_iter().filter(is_ours).map(|path| ArmyFile::read(&path, referee)).collect()
    }

    /// Saves an army that was built from nothing, or from the one `opened`, whose comments, limit and switches it keeps.
    ///
    /// It replaces only that file, and only if it is one of the saved armies and keeps its name. Any other army gets a
    /// file of its own, and a number after its name if that is taken.
    pub fn save_army(&self, army: &Army, opened: Option<&ArmyFile>, referee: &Referee) -> Result<ArmyFile, HomeError> {
        let (mut army, opened) = (army.clone(), opened.filter(|opened| !Army::is_generated(&opened.document)));
        if let Some(opened) = opened {
            army.limit = opened.army.limit;
            army.switches = opened.army.switches.clone();
        }
        if let Some(same) = self.armies(referee).into_iter().flatten().find(|saved| saved.army == army) {
            return Ok(same);
        }
        let is_own = |opened: &&ArmyFile| {
            Key::new(&opened.army.name) == Key::new(&army.name)
                && self.army_files().iter().any(|path| files::is_same(path, &opened.path))
        };
        let replaced = opened.filter(is_own).and_then(|opened| Some((opened.path.clone(), opened.unchanged_bytes()?)));
        let path = match &replaced {
            Some((path, _)) => path.clone(),
            None => {
                army.name = self.free_army_name(&army.name, &army.rules);
                let stem = file_name(&format!("{} {}", army.rules, army.name));
                files::unused(&self.folder.join("armies").join(stem).with_added_extension("toml"))
            }
        };
        let text = match opened {
            Some(opened) => comments::carried_over(opened.document.text(), &opened.army, &army),
            None => army.to_toml(),
        };
        let document = Document::decode(path.display().to_string(), text.as_bytes()).map_err(HomeError::Unreadable)?;
        let army = referee.read_army(&document).map_err(HomeError::Unreadable)?;
        match replaced {
            Some((_, read)) => files::update(&path, &read, text.as_bytes())?,
            None => files::create(&path, text.as_bytes())?,
        }
        Ok(ArmyFile { army, path, document })
    }

    /// `name`, with a number after it if a saved army of these `rules` has that name.
    pub fn free_army_name(&self, name: &str, rules: &Key) -> String {
        let headings = self.army_files().into_iter().filter_map(|path| Heading::of(&path));
        let taken: Vec<Key> = headings.filter(|army| army.rules == *rules).map(|army| army.name).collect();
        let numbered = (2..).map(|number| format!("{name} {number}"));
        std::iter::once(name.to_owned())
            .chain(numbered)
            .find(|name| !taken.contains(&Key::new(name)))
            .unwrap_or_default()
    }

    fn army_files(&self) -> Vec<PathBuf> {
        let mut files = entries(&self.folder.join("armies"));
        files.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
        files
    }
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
