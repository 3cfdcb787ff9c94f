//! The battle report: one outline, written as a web page, as Markdown and as posts, with the events as CSV.

mod addresses;
mod album;
mod beats;
mod chart;
mod close_ups;
mod comic;
mod events;
mod html;
mod illustrations;
mod luck;
mod markdown;
mod narrator;
mod outline;
mod post;
mod tallies;

use std::path::Path;

use battle::files::{OutputSet, Written};
use battle::overlay::Livery;
use battle::{Battle, TransactionId};
use rules::{Game, SideId};

pub use self::addresses::Addresses;
pub use self::beats::{Beat, beats, narrated_lines};
pub use self::post::{Place, Post};
use crate::progress::ProgressReporter;
use crate::story::{Recordings, Story};
use crate::{Error, Exported, Progress, Style};

/// The folder for the pictures, inside the report's.
const PICTURES: &str = "pictures";

/// A report, in no format yet. Every string in it is plain text on one line.
#[derive(Clone, Debug)]
pub struct Report {
    title: String,
    summary: String,
    blocks: Vec<Block>,
    events_csv: String,
    /// What had to be left out, for the user.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
enum Block {
    Section(String),
    Subsection(Line),
    Paragraph(Line),
    Table {
        head: Vec<&'static str>,
        rows: Vec<Vec<Line>>,
    },
    /// Pictures that belong side by side.
    Illustrations(Vec<Illustration>),
}

/// Some words, perhaps about one side.
#[derive(Clone, Debug, Default, PartialEq)]
struct Line {
    text: String,
    side: Option<Livery>,
}

impl Line {
    fn about(game: &Game, side: Option<SideId>, text: impl AsRef<str>) -> Self {
        Self { side: side.map(|side| Livery::of(game, Some(side))), ..Self::plain(text) }
    }

    fn plain(text: impl AsRef<str>) -> Self {
        Self { text: crate::story::one_line(text.as_ref()), side: None }
    }
}

/// One of a report's pictures.
#[derive(Clone, Debug)]
pub struct Illustration {
    /// Its file name, which is made of a number and fixed words, never of anything typed.
    pub name: String,
    /// What it shows.
    pub caption: String,
    /// A JPEG or PNG file that any of the [places](Place) takes.
    pub bytes: std::sync::Arc<[u8]>,
    /// The first transaction of the beat that it belongs to.
    pub beat: Option<TransactionId>,
    /// The player's own picture that it is made from.
    pub close_up: Option<String>,
}

impl Report {
    /// The folder for its pictures, inside its own.
    pub const PICTURES: &str = PICTURES;

    /// The report of one `turn`, of which 0 is deployment, or with none of the whole battle.
    pub fn new<'a>(
        battle: &Battle,
        turn: Option<u32>,
        style: Style,
        progress: &'a mut Progress<'a>,
    ) -> Result<Self, Error> {
        let story = Story::new(battle, Recordings::of(battle, style.whole_picture))?;
        let mut report = Self::of(battle, &story, turn, style, &mut ProgressReporter::new(progress, 1))?;
        report.notes.extend(story.recordings.notes.iter().cloned().chain(story.recordings.withheld()));
        Ok(report)
    }

    /// Its pictures, in order.
    pub fn pictures(&self) -> impl Iterator<Item = &Illustration> {
        self.blocks.iter().flat_map(|block| if let Block::Illustrations(all) = block { &all[..] } else { &[] })
    }

    /// Writes it into `folder`, with posts for a forum and for any `other` place, and lists its documents.
    /// With no `addresses` the posts name the pictures' files.
    pub fn write(&self, folder: &Path, other: Option<Place>, addresses: Option<&Addresses>) -> Result<Exported, Error> {
        let (mut set, mut report) = (OutputSet::begin(folder)?, self.clone());
        let groups =
            report.blocks.iter_mut().filter_map(|it| if let Block::Illustrations(all) = it { Some(all) } else { None });
        for picture in groups.flatten() {
            let name = set.write(&format!("{PICTURES}/{}", picture.name), &picture.bytes)?;
            picture.name = name[PICTURES.len() + 1..].to_owned();
        }
        let (files, none) = (Addresses::of_files(&report), Addresses::default());
        let mut documents =
            vec![("report.html".into(), html::page(&report)), ("report.md".into(), markdown::text(&report))];
        for place in [Place::Forum].into_iter().chain(other.filter(|&other| other != Place::Forum)) {
            let posts = report.posts(place, addresses.unwrap_or(if place == Place::Forum { &files } else { &none }));
            documents.extend(posts.into_iter().enumerate().map(|(index, post)| (place.file_name(index), post.text)));
        }
        documents.push(("events.csv".into(), report.events_csv));
        for (name, text) in &documents {
            set.write(name, text.as_bytes())?;
        }
        let mut written = set.publish()?;
        let notes = report.notes.into_iter().chain(written.iter().filter_map(Written::note)).collect();
        let documents = written.split_off(written.len() - documents.len());
        Ok(Exported { files: documents.into_iter().map(|document| document.path).collect(), notes })
    }
}
