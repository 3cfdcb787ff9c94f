//! The battle report: one outline, written as a web page, Markdown and BBCode, with the events as CSV.

mod bbcode;
mod chart;
mod close_ups;
mod events;
mod html;
mod illustrations;
mod luck;
mod markdown;
mod outline;

use std::path::Path;

use battle::Battle;
use battle::files::{OutputSet, Written};
use rules::SideId;

use self::close_ups::CloseUps;
use crate::progress::ProgressReporter;
use crate::story::Story;
use crate::{Error, Exported, Style};

/// The folder for the pictures, inside the report's.
const PICTURES: &str = "pictures";

/// A report, in no format yet. Every string in it is plain text on one line.
struct Report {
    title: String,
    summary: String,
    blocks: Vec<Block>,
    /// What had to be left out, for the user.
    notes: Vec<String>,
}

enum Block {
    Section(String),
    Subsection(Line),
    Paragraph(String),
    List(Vec<Line>),
    Table {
        head: Vec<&'static str>,
        rows: Vec<Vec<Line>>,
    },
    /// Pictures that belong side by side.
    Illustrations(Vec<Illustration>),
}

/// A few words, perhaps about one side.
#[derive(Clone, Debug, Default, PartialEq)]
struct Line {
    text: String,
    side: Option<SideId>,
    strong: bool,
}

impl Line {
    fn about(side: Option<SideId>, text: impl AsRef<str>) -> Self {
        Self { text: crate::story::one_line(text.as_ref()), side, strong: false }
    }

    fn plain(text: impl AsRef<str>) -> Self {
        Self::about(None, text)
    }
}

struct Illustration {
    /// Made of a number and fixed words, never of anything typed.
    name: String,
    caption: String,
    bytes: Vec<u8>,
}

impl Report {
    fn illustrations(&mut self) -> impl Iterator<Item = &mut Illustration> {
        self.blocks.iter_mut().flat_map(|block| {
            if let Block::Illustrations(illustrations) = block { &mut illustrations[..] } else { &mut [] }
        })
    }
}

/// Writes the report into `folder`, and lists its documents.
pub(crate) fn export(
    battle: &Battle,
    story: &Story,
    style: Style,
    folder: &Path,
    progress: &mut ProgressReporter<'_>,
) -> Result<Exported, Error> {
    let mut set = OutputSet::begin(folder)?;
    let (close_ups, mut notes) = CloseUps::of(battle);
    let mut report = outline::report(story, close_ups, style, progress)?;
    for illustration in report.illustrations() {
        let name = set.write(&format!("{PICTURES}/{}", illustration.name), &illustration.bytes)?;
        illustration.name = name[PICTURES.len() + 1..].to_owned();
    }
    let documents = [
        ("report.html", html::page(&report)),
        ("report.md", markdown::text(&report)),
        ("report.bbcode.txt", bbcode::text(&report)),
        ("events.csv", events::csv(story).map_err(Error::writing(folder))?),
    ];
    for (name, text) in &documents {
        set.write(name, text.as_bytes())?;
    }
    progress.reach(1.0)?;
    let mut written = set.publish()?;
    notes.extend(report.notes.into_iter().chain(written.iter().filter_map(Written::note)));
    let documents = written.split_off(written.len() - documents.len());
    Ok(Exported { files: documents.into_iter().map(|document| document.path).collect(), notes })
}
