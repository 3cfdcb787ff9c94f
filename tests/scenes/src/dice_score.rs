//! How well `brikscope dice` reads pictures whose dice are known.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::Deserialize;

use crate::read_json;

/// A reading is of a die if it is within this share of the die's width from its centre.
const NEAR: f64 = 0.6;

/// A picture, or a pair of them, with the truth.
#[derive(Deserialize)]
pub struct DicePicture {
    /// Its name in its folder.
    #[serde(skip)]
    pub name: String,
    /// The command that reads it.
    #[serde(skip)]
    pub arguments: Vec<String>,
    marks: Option<String>,
    #[serde(default)]
    die_px: f64,
    #[serde(default)]
    dice: Vec<TrueDie>,
    /// Whether every die in view is listed.
    complete: Option<bool>,
}

#[derive(Deserialize)]
struct TrueDie {
    value: u16,
    centre: [f64; 2],
    required: Option<bool>,
}

impl DicePicture {
    /// Those of a folder with an `expected.json`. Each is a picture, or a folder with one before and one after.
    pub fn all(folder: &Path) -> io::Result<Vec<Self>> {
        let listed: BTreeMap<String, Self> = read_json(&folder.join("expected.json"))?;
        let named = |(name, picture): (String, Self)| {
            let (path, text) = (folder.join(&name), |path: &Path| path.display().to_string());
            let pictures = match path.is_dir() {
                true => vec![text(&path.join("after.jpg")), "--before".into(), text(&path.join("before.jpg"))],
                false => vec![text(&path)],
            };
            Self { name, arguments: [vec!["dice".into(), "--json".into()], pictures].concat(), ..picture }
        };
        Ok(listed.into_iter().map(named).collect())
    }

    /// Whether its dice have pips. Any reading of the others is false.
    pub fn has_pips(&self) -> bool {
        !self.dice.is_empty() && self.marks.as_deref() != Some("numerals")
    }
}

#[derive(Deserialize)]
struct Output {
    dice: Vec<Reading>,
}

#[derive(Deserialize)]
struct Reading {
    x: f64,
    y: f64,
    value: u16,
    sure: bool,
}

/// Counts over some pictures.
#[derive(Clone, Debug, Default)]
pub struct DiceScore {
    /// The dice that must be read.
    pub dice: u32,
    /// Those that were found and read right.
    pub right: u32,
    /// Those that were right and sure.
    pub sure: u32,
    /// Sure readings that were wrong, or of no die.
    pub surely_wrong: u32,
    /// Unsure readings of no die.
    pub doubtful_extras: u32,
    /// The pictures.
    pub throws: u32,
    /// Those with every die right, and no other.
    pub right_throws: u32,
    /// The others that had readings, and all of them sure.
    pub surely_wrong_throws: u32,
}

impl DiceScore {
    /// Adds what the program printed for a picture.
    pub fn add(&mut self, picture: &DicePicture, output: &str) -> serde_json::Result<()> {
        let mut left = serde_json::from_str::<Output>(output)?.dice;
        let (is_all_sure, mut is_right) = (!left.is_empty() && left.iter().all(|read| read.sure), true);
        for die in picture.dice.iter().filter(|_| picture.has_pips()) {
            let distance = |read: &Reading| (read.x - die.centre[0]).hypot(read.y - die.centre[1]);
            left.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
            let read = left.pop_if(|read| distance(read) < NEAR * picture.die_px);
            if die.required != Some(false) {
                let (is_sure, is_it) = read.map_or((false, false), |read| (read.sure, read.value == die.value));
                is_right &= is_it;
                self.dice += 1;
                self.right += u32::from(is_it);
                self.sure += u32::from(is_it && is_sure);
                self.surely_wrong += u32::from(!is_it && is_sure);
            }
        }
        for extra in left.iter().filter(|_| picture.complete != Some(false)) {
            is_right = false;
            *if extra.sure { &mut self.surely_wrong } else { &mut self.doubtful_extras } += 1;
        }
        self.throws += 1;
        self.right_throws += u32::from(is_right);
        self.surely_wrong_throws += u32::from(!is_right && is_all_sure);
        Ok(())
    }
}
