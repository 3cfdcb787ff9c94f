//! Where an image host has put a report's pictures.

use std::collections::BTreeMap;

use super::{PICTURES, Report};
use crate::Error;

/// No host's is longer, and a post must have room for it.
const LONGEST_ADDRESS: usize = 1000;
const PICTURE_ENDINGS: [&str; 5] = [".jpg", ".jpeg", ".png", ".webp", ".gif"];

/// An address for some or all of a report's pictures, by their names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Addresses(BTreeMap<String, String>);

impl Addresses {
    /// Finds the addresses in `pasted` text, bare or in a host's BBCode, HTML or Markdown. They go to the pictures
    /// whose names they have or, if there is one for each, in order.
    pub fn read(pasted: &str, report: &Report) -> Result<Self, Error> {
        let is_edge = |one: char| one.is_whitespace() || one.is_control() || "[]<>()\"'“”‘’".contains(one);
        let is_address =
            |word: &&str| ["http://", "https://"].iter().any(|start| word.to_lowercase().starts_with(start));
        let words = pasted.split(is_edge).map(|word| word.trim_matches([',', ';', '.', '\u{feff}', '\u{200b}']));
        let mut found: Vec<&str> = words.filter(is_address).collect();
        // A host's snippets also link to its own pages.
        if found.iter().any(|address| is_picture(address)) {
            found.retain(|address| is_picture(address));
        }
        found.dedup();
        let names: Vec<&String> = report.pictures().map(|picture| &picture.name).collect();
        let refuse = |why: String| Err(Error::Request(why));
        if found.iter().any(|address| address.len() > LONGEST_ADDRESS) {
            return refuse(format!("an address is over {LONGEST_ADDRESS} characters; ask the host for direct links"));
        }
        let by_name = |address: &&str| {
            let name = names.iter().find(|name| letters(file_stem(address)).contains(&letters(file_stem(name))))?;
            Some(((*name).clone(), (*address).to_owned()))
        };
        match found.iter().map(by_name).collect::<Option<BTreeMap<_, _>>>() {
            _ if found.is_empty() => refuse("no address starts with http; paste the image host's direct links".into()),
            Some(named) => Ok(Self(named)),
            None if found.len() == names.len() => {
                Ok(Self(names.into_iter().cloned().zip(found.into_iter().map(str::to_owned)).collect()))
            }
            None => refuse(format!(
                "the addresses do not have the pictures' names, and they number {} for {} pictures; give one for each, \
                 in order",
                found.len(),
                names.len()
            )),
        }
    }

    /// The files in the report's own folder.
    pub(super) fn of_files(report: &Report) -> Self {
        Self(report.pictures().map(|picture| (picture.name.clone(), format!("{PICTURES}/{}", picture.name))).collect())
    }

    /// The address of the picture with this name.
    pub fn of(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }
}

fn path(address: &str) -> &str {
    address.split(['?', '#']).next().unwrap_or_default()
}

fn is_picture(address: &str) -> bool {
    PICTURE_ENDINGS.iter().any(|ending| path(address).to_lowercase().ends_with(ending))
}

fn file_stem(address: &str) -> &str {
    let file = path(address).rsplit('/').next().unwrap_or_default();
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// Hosts change a name's hyphens and capitals.
fn letters(name: &str) -> String {
    name.to_lowercase().replace(|one: char| !one.is_alphanumeric(), "")
}
