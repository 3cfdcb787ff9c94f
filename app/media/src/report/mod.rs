//! The battle report: one outline, written as a web page, Markdown and BBCode, with the events as CSV.

mod album;
mod bbcode;
mod chart;
mod close_ups;
mod events;
mod html;
mod luck;
mod markdown;
mod outline;

use std::fs;
use std::path::Path;

use battle::Battle;
use rules::SideId;

pub use self::close_ups::CLOSE_UPS;
use self::close_ups::CloseUps;
use crate::draft::Draft;
use crate::export::Meter;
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
    Figures(Vec<Figure>),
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

struct Figure {
    /// Made of a number and fixed words, never of anything typed.
    name: String,
    caption: String,
    bytes: Vec<u8>,
}

impl Report {
    fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.blocks.iter().flat_map(|block| if let Block::Figures(figures) = block { &figures[..] } else { &[] })
    }
}

/// Writes the report into `folder`, and lists its documents.
pub(crate) fn export(
    battle: &Battle,
    story: &Story,
    style: Style,
    folder: &Path,
    meter: &mut Meter<'_>,
) -> Result<Exported, Error> {
    let mut draft = Draft::inside(folder)?;
    let report = outline::report(story, CloseUps::of(battle), style, meter)?;
    for figure in report.figures() {
        draft.write(&folder.join(PICTURES).join(&figure.name), &figure.bytes)?;
    }
    let documents = [
        ("report.html", html::page(&report)),
        ("report.md", markdown::text(&report)),
        ("report.bbcode.txt", bbcode::text(&report)),
        ("events.csv", events::csv(story).map_err(Error::writing(folder))?),
    ];
    for (name, text) in &documents {
        draft.write(&folder.join(name), text.as_bytes())?;
    }
    meter.reach(1.0)?;
    draft.publish()?;
    remove_stale_pictures(&folder.join(PICTURES), &report);
    Ok(Exported { files: documents.iter().map(|(name, _)| folder.join(name)).collect(), notes: report.notes })
}

/// Pictures of an earlier report would be uploaded by mistake. Any that cannot be removed do no other harm.
fn remove_stale_pictures(folder: &Path, report: &Report) {
    let names =
        fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    for name in names.filter(|name| album::is_ours(name) && !report.figures().any(|figure| figure.name == *name)) {
        let _ = fs::remove_file(folder.join(name));
    }
}
