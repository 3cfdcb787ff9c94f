//! The choices that every print of tags has, and the PDF that comes of them.

use std::error::Error;
use std::path::PathBuf;

use battle::{Home, files};
use calibration::{Table, TagRole};
use egui::Ui;
use media::print::{Base, Paper, Sheets};
use selection::words;
use tabletop::{Millimetres, STUD_PITCH};

use crate::forms::{self, FileField, Wanted};
use crate::shell::Shell;
use crate::widgets;

pub(crate) const PAPERS: [(Paper, &str); 2] = [(Paper::A4, "A4"), (Paper::Letter, "Letter")];

pub(crate) struct SheetForm {
    paper: Paper,
    base: Base,
    folder: FileField,
    /// The file that was last made, and its number of pages.
    made: Option<(PathBuf, usize)>,
}

impl SheetForm {
    pub(crate) fn new(shell: &Shell, base: Base) -> Self {
        Self { paper: usual_paper(&shell.home), base, folder: FileField::with(shell.home.folder()), made: None }
    }

    /// Shows the choices. Returns whether the PDF is asked for.
    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell) -> bool {
        widgets::section(ui, "A figure's tag goes on");
        let bases =
            [(Base::Paper, "Its own paper"), (Base::Tile, "A tile, with glue"), (Base::Card, "A plate, pinned")];
        widgets::pick(ui, &mut self.base, bases);
        widgets::section(ui, "The sheets");
        widgets::pick(ui, &mut self.paper, PAPERS);
        let is_asked = widgets::primary(ui, "Make the PDF").clicked();
        if let Some((path, pages)) = &self.made {
            forms::good(ui, format!("{} saved as {}", words::counted(*pages, "page"), path.display()));
            widgets::note(ui, "Print at 100%, not \"fit to page\", on matt paper or thin card. Use no shiny tape.");
            if ui.button("Open it to print").clicked() {
                shell.notices.check(forms::reveal(path));
            }
        }
        ui.collapsing("Another folder", |ui| self.folder.show(ui, "Folder for the PDF", Wanted::Folder, None));
        is_asked
    }

    /// The first-game set for `table`, with these choices.
    pub(crate) fn sheets(&self, table: Table) -> Sheets {
        Sheets { base: self.base, ..Sheets::kit(table, self.paper) }
    }

    /// Writes the PDF.
    pub(crate) fn save(&mut self, shell: &mut Shell, sheets: &Sheets) -> Result<(), Box<dyn Error>> {
        self.made = None;
        let pdf = sheets.pdf()?;
        let written = files::write(&self.folder.path().join("brikscope-tags.pdf"), &pdf.bytes)?;
        if let Some(note) = written.note() {
            shell.notices.info(note);
        }
        // The sheets are often printed days before the table is set up.
        shell.home.remember(|last| {
            last.letter_paper = self.paper == Paper::Letter;
            last.a4_paper = self.paper == Paper::A4;
            last.printed = Some(sheets.table.clone());
            if sheets.ids.iter().any(|id| TagRole::of(id, &sheets.table) == TagRole::Anchor) {
                last.print_scale = None;
            }
        })?;
        self.made = Some((written.path, pdf.pages));
        Ok(())
    }
}

/// The paper that sheets were last made for, or else this country's.
pub(crate) fn usual_paper(home: &Home) -> Paper {
    let last = home.preferences().unwrap_or_default();
    match (last.letter_paper, last.a4_paper) {
        (true, _) => Paper::Letter,
        (_, true) => Paper::A4,
        _ => Paper::local(),
    }
}

/// `4 × 4 tile`, for the black square that fills one.
pub(crate) fn tile(size: Millimetres) -> String {
    let studs = (size.0 * Table::TAG_PAPER / STUD_PITCH.0).round();
    format!("{studs} × {studs} tile")
}

/// Picks the size of a figure's tag.
pub(crate) fn pick_size(ui: &mut Ui, size: &mut Millimetres) {
    widgets::pick(ui, size, Table::USUAL_TAG_SIZES.map(|size| (size, tile(size))));
}
