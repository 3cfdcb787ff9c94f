//! Step 2: which size of tag this camera and table need, and the sheets to print.

use calibration::{Camera, Family, PictureSize, Table, TagRole};
use egui::{DragValue, Ui};
use media::print::{Base, Sheets};
use tabletop::{Degrees, Millimetres, TableSize};

use super::draft::SetupDraft;
use super::{Preview, size_rows};
use crate::sheet_form::{self, SheetForm};
use crate::shell::Shell;
use crate::{forms, theme, widgets};

/// How far off vertical a camera usually ends up.
const USUAL_TILT: Degrees = Degrees(15.0);
const USUAL_PICTURE: PictureSize = PictureSize::new(1920, 1080);

/// The print step's own state.
pub(super) struct PrintStep {
    form: SheetForm,
    figures: usize,
    vehicles: usize,
}

impl PrintStep {
    pub(super) fn new(shell: &Shell) -> Self {
        Self { form: SheetForm::new(shell, Base::Tile), figures: 40, vehicles: 6 }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft, preview: &mut Preview) {
        forms::side_panel(ui, "print", |ui| {
            ui.label(theme::heading("Print the tags"));
            widgets::note(ui, "Already printed, or playing without tags? Just go on.");
            size_rows(ui, draft);
            advise(ui, draft);
            sheet_form::pick_size(ui, &mut draft.figure_tag);
            if self.form.show(ui, shell)
                && let Err(why) = self.make(shell, draft)
            {
                shell.notices.error(why);
            }
            ui.collapsing("More or fewer tags", |ui| {
                forms::row(ui, "Figure tags", |ui| {
                    ui.add(DragValue::new(&mut self.figures).range(0..=TagRole::Figure.ids().len()))
                });
                forms::row(ui, "Vehicle tags", |ui| {
                    ui.add(DragValue::new(&mut self.vehicles).range(0..=TagRole::Vehicle.ids().len()))
                });
            });
        });
        preview.show(ui, draft);
    }

    fn make(&mut self, shell: &mut Shell, draft: &mut SetupDraft) -> Result<(), Box<dyn std::error::Error>> {
        let pieces = TagRole::Figure.ids().take(self.figures).chain(TagRole::Vehicle.ids().take(self.vehicles));
        let ids = TagRole::Anchor.ids().chain(TagRole::Token.ids()).chain(pieces).collect();
        self.form.save(shell, &Sheets { ids, ..self.form.sheets(draft.sheets(1.0)?) })?;
        draft.is_print_scale_known = false;
        Ok(())
    }
}

/// Says how large a table the first camera covers with the chosen tags, and what to do if that is too small.
fn advise(ui: &mut Ui, draft: &SetupDraft) {
    let first = draft.cameras.first();
    let picture = first.and_then(|view| view.camera.picture()).map(|(frame, _)| frame.size());
    let Some(needed) = tag_needed(draft.size, picture.unwrap_or(USUAL_PICTURE)) else { return };
    let (tag, reach) = (draft.figure_tag.0, draft.figure_tag.0 / needed.0);
    let (width, depth) = ((draft.size.width * reach), draft.size.depth * reach);
    let (measure, unit) = (draft.lengths.measure, draft.lengths.measure.symbol());
    let camera = if picture.is_some() { "This camera" } else { "A 1080p camera" };
    let covers = format!(
        "{camera} covers up to {:.0} × {:.0} {unit} with {tag} mm tags.",
        measure.count(width),
        measure.count(depth)
    );
    match Table::USUAL_TAG_SIZES.into_iter().find(|size| *size >= needed).map(sheet_form::tile) {
        _ if reach >= 1.0 => forms::good(ui, covers),
        Some(tile) => forms::warning(ui, format!("{covers} For this table, choose the {tile}.")),
        None => {
            forms::warning(ui, format!("{covers} This table needs a sharper camera, two cameras or a smaller area."))
        }
    }
}

/// The smallest tag that reads all over `table`, once the camera is hung so that it just sees it.
fn tag_needed(table: TableSize, picture: PictureSize) -> Option<Millimetres> {
    Camera::framing(table, picture, USUAL_TILT).tag_size_needed(table, Family::default())
}
