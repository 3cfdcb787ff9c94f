//! Step 2: which size of tag this camera and table need, and the sheets to print.

use std::path::PathBuf;

use battle::{Preferences, files};
use calibration::{Camera, Family, PictureSize, TagRole};
use egui::{DragValue, Ui};
use media::print::{Paper, Sheets};
use selection::words;
use tabletop::{Degrees, Millimetres, TableSize};

use super::draft::SetupDraft;
use super::{Preview, size_rows};
use crate::forms::{self, FileField, Wanted};
use crate::shell::Shell;
use crate::{theme, widgets};

/// The black squares that fill a tile of so many studs each way, margin and all.
const SIZES: [(Millimetres, u8); 4] =
    [(Millimetres(25.6), 4), (Millimetres(32.0), 5), (Millimetres(38.4), 6), (Millimetres(51.2), 8)];
/// How far off vertical a camera usually ends up.
const USUAL_TILT: Degrees = Degrees(15.0);
const USUAL_PICTURE: PictureSize = PictureSize::new(1920, 1080);

/// The print step's own state.
pub(super) struct PrintStep {
    paper: Paper,
    cards: bool,
    figures: usize,
    vehicles: usize,
    folder: FileField,
    /// The file that was last made, and its number of pages.
    made: Option<(PathBuf, usize)>,
}

impl PrintStep {
    pub(super) fn new(shell: &Shell, last: &Preferences) -> Self {
        let paper = match (last.letter_paper, last.a4_paper) {
            (true, _) => Paper::Letter,
            (_, true) => Paper::A4,
            _ => Paper::local(),
        };
        Self { paper, cards: false, figures: 40, vehicles: 6, folder: FileField::with(shell.home.folder()), made: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft, preview: &mut Preview) {
        forms::side_panel(ui, "print", |ui| {
            ui.label(theme::heading("Print the tags"));
            widgets::note(ui, "Already printed, or playing without tags? Just go on.");
            size_rows(ui, &mut draft.size);
            advise(ui, draft);
            let sizes = SIZES.map(|(size, studs)| (size, format!("{studs} × {studs} tile")));
            widgets::pick(ui, &mut draft.figure_tag, sizes);
            widgets::section(ui, "The sheets");
            widgets::pick(ui, &mut self.paper, [(Paper::A4, "A4"), (Paper::Letter, "Letter")]);
            if widgets::primary(ui, "Make the PDF").clicked() {
                self.made = self.make(shell, draft).map_err(|why| shell.notices.error(why)).ok();
            }
            self.result(ui, shell);
            ui.collapsing("More tags, cards, another folder", |ui| {
                forms::row(ui, "Figure tags", |ui| {
                    ui.add(DragValue::new(&mut self.figures).range(0..=TagRole::Figure.ids().len()))
                });
                forms::row(ui, "Vehicle tags", |ui| {
                    ui.add(DragValue::new(&mut self.vehicles).range(0..=TagRole::Vehicle.ids().len()))
                });
                ui.checkbox(&mut self.cards, "Cards to pin under a plate, with no glue");
                self.folder.show(ui, "Folder for the PDF", Wanted::Folder, None);
            });
        });
        preview.show(ui, draft);
    }

    fn make(&self, shell: &mut Shell, draft: &mut SetupDraft) -> Result<(PathBuf, usize), Box<dyn std::error::Error>> {
        let pieces = TagRole::Figure.ids().take(self.figures).chain(TagRole::Vehicle.ids().take(self.vehicles));
        let ids = TagRole::Anchor.ids().chain(TagRole::Token.ids()).chain(pieces).collect();
        let pdf = Sheets { ids, cards: self.cards, ..Sheets::kit(draft.sheets(1.0)?, self.paper) }.pdf()?;
        let written = files::write(&self.folder.path().join("brikscope-tags.pdf"), &pdf.bytes)?;
        if let Some(note) = written.note() {
            shell.notices.info(note);
        }
        // The sheets are often printed days before the table is set up.
        shell.home.remember(|last| {
            last.letter_paper = self.paper == Paper::Letter;
            last.a4_paper = self.paper == Paper::A4;
            last.printed = draft.sheets(1.0).ok();
            last.print_scale = None;
        })?;
        draft.is_print_scale_known = false;
        Ok((written.path, pdf.pages))
    }

    fn result(&self, ui: &mut Ui, shell: &mut Shell) {
        let Some((path, pages)) = &self.made else { return };
        forms::good(ui, format!("{} saved as {}", words::counted(*pages, "page"), path.display()));
        widgets::note(ui, "Print at 100%, not \"fit to page\", on matt paper. Use no shiny tape.");
        if ui.button("Open it to print").clicked() {
            shell.notices.check(forms::reveal(path));
        }
    }
}

/// Says how large a table the first camera covers with the chosen tags, and what to do if that is too small.
fn advise(ui: &mut Ui, draft: &SetupDraft) {
    let first = draft.cameras.first();
    let picture = first.and_then(|view| view.camera.picture()).map(|(frame, _)| frame.size());
    let Some(needed) = tag_needed(draft.size, picture.unwrap_or(USUAL_PICTURE)) else { return };
    let (tag, reach) = (draft.figure_tag.0, draft.figure_tag.0 / needed.0);
    let (width, depth) = ((draft.size.width * reach).0, draft.size.depth * reach);
    let camera = if picture.is_some() { "This camera" } else { "A 1080p camera" };
    let covers = format!("{camera} covers up to {width:.0} × {depth:.0} with {tag} mm tags.");
    match SIZES.iter().find(|(size, _)| *size >= needed) {
        _ if reach >= 1.0 => forms::good(ui, covers),
        Some((_, studs)) => forms::warning(ui, format!("{covers} For this table, choose the {studs} × {studs} tile.")),
        None => {
            forms::warning(ui, format!("{covers} This table needs a sharper camera, two cameras or a smaller area."))
        }
    }
}

/// The smallest tag that reads all over `table`, once the camera is hung so that it just sees it.
fn tag_needed(table: TableSize, picture: PictureSize) -> Option<Millimetres> {
    Camera::framing(table, picture, USUAL_TILT).tag_size_needed(table, Family::default())
}
