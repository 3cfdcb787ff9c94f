//! Step 3: finding the table, from anchors or from its corners.

use calibration::{Scale, Table};
use egui::{ComboBox, Shape, Stroke, Ui};
use live::NotFound;
use rules::Measure;
use tabletop::{Inches, TableSize, TagId};
use vision::JudgedSquare;

use super::draft::{AnchorLayout, SetupDraft};
use super::print_scale::PrintScaleQuestion;
use super::{Preview, size_rows, sources};
use crate::forms::{self, FileField, Wanted};
use crate::shell::Shell;
use crate::table::{CornerClicks, Shown};
use crate::{camera_view, theme, widgets};

/// The table step's own state.
pub(super) struct TableStep {
    /// The table that the battle already has.
    before: Option<Table>,
    ruler: PrintScaleQuestion,
    file: FileField,
    corners: CornerClicks,
}

impl TableStep {
    pub(super) fn new(before: Option<Table>) -> Self {
        Self {
            before,
            ruler: PrintScaleQuestion::default(),
            file: FileField::default(),
            corners: CornerClicks::default(),
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        shell: &mut Shell,
        draft: &mut SetupDraft,
        preview: &mut Preview,
        is_quick: bool,
    ) {
        forms::side_panel(ui, "table", |ui| {
            if draft.cameras.is_empty() {
                ui.label(theme::heading("How large is the table?"));
                size_rows(ui, draft);
                widgets::note(ui, "With no camera, you move the pieces on this map. You can add a camera at any time.");
                return;
            }
            ui.label(theme::heading(if is_quick { "Where is the table?" } else { "Find the table" }));
            search_status(ui, draft, preview.shown);
            if is_quick {
                return draft.lengths.show(ui);
            }
            self.ruler.show(ui, draft);
            let before = draft.layout.clone();
            self.layouts(ui, shell, draft);
            if draft.layout != before {
                draft.forget();
            }
        });
        let Some(shown) = preview.show(ui, draft) else { return };
        let Some(view) = draft.cameras.get_mut(preview.shown) else { return };
        if let Some(outline) = view.found.as_ref().and_then(|found| shown.mapping.edge(found.table.size())) {
            shown.painter.add(Shape::closed_line(outline, Stroke::new(3.0, theme::GOOD)));
        }
        if draft.layout == AnchorLayout::Corners {
            let spare = self.corners.take(ui, &shown, &mut view.corners);
            if preview.shown == 0 {
                draft.lengths.take_end(&shown, spare);
            }
        } else {
            let Some(inspection) = view.findings.as_ref().map(|findings| &findings.inspection) else { return };
            let anchors = inspection
                .squares
                .iter()
                .filter_map(|square| Some((inspection.table.anchor(square.verdict.ok()?)?.id, square)));
            anchors.for_each(|(id, square)| paint_anchor(&shown, id, square));
        }
    }

    fn layouts(&mut self, ui: &mut Ui, shell: &mut Shell, draft: &mut SetupDraft) {
        let offer = |ui: &mut Ui, draft: &mut SetupDraft, layout: AnchorLayout, name: &str, about: &str| {
            if forms::option(ui, draft.layout == layout, name, about) {
                draft.layout = layout.clone();
            }
            draft.layout == layout
        };
        if let Some(before) = self.before.clone() {
            let about = "Only the camera has moved or changed.";
            offer(ui, draft, AnchorLayout::Stated(before), "Anchors as they were", about);
        }
        let about = "Lay four or more of the large tags flat round the edge of the battlefield. No measuring.";
        if offer(ui, draft, AnchorLayout::Anywhere, "Anchors anywhere", about) {
            ui.collapsing("Give one known length", |ui| known_length(ui, draft));
        }
        let inset = draft.lengths.measure.show(Inches(2.5));
        let about = &format!(
            "0 to 3 at the corners, anticlockwise from near left, with their centres {inset} inside the edges."
        );
        if offer(ui, draft, AnchorLayout::Measured, "Anchors at the corners", about) && size_rows(ui, draft) {
            draft.forget();
        }
        if offer(ui, draft, AnchorLayout::Corners, "No anchors: click the corners", "Needs nothing printed.") {
            draft.lengths.show(ui);
        }
        ui.collapsing("Use a table file", |ui| {
            let path = self.file.show(ui, "Table file", Wanted::File, Some("Use this table"));
            if let Some(table) = path.and_then(|path| shell.notices.check(Table::read(&path))) {
                draft.layout = AnchorLayout::Stated(table);
            }
        });
    }
}

/// Says whether the camera on show has found the table, and what to do if not.
fn search_status(ui: &mut Ui, draft: &mut SetupDraft, shown: usize) {
    let (clicks, depth_error) = (draft.layout == AnchorLayout::Corners, draft.depth_error);
    let source = match &draft.layout {
        AnchorLayout::Anywhere => SizeSource::Found,
        AnchorLayout::Corners => SizeSource::Clicked,
        AnchorLayout::Measured | AnchorLayout::Stated(_) => SizeSource::Stated,
    };
    let measure = draft.lengths.measure;
    let Some(view) = draft.cameras.get_mut(shown) else { return };
    // One height for every verdict, so that the choices below do not jump about under the pointer.
    ui.scope(|ui| {
        ui.set_min_height(64.0);
        match (CornerClicks::next(&view.corners), view.findings.clone()) {
            (Some(next), _) if clicks => {
                ui.label(format!("Click the table's {next} corner. Scroll to zoom in."));
            }
            (_, None) if clicks => match view.clicked_table() {
                Some(Err(why)) => forms::warning(ui, why),
                _ => _ = ui.label("Now give one length. Drag a corner to adjust it."),
            },
            (_, None) => {
                ui.label("Looking for the table…");
            }
            (_, Some(findings)) if findings.looks_mirrored() && !clicks => sources::mirror_offer(ui, view),
            (_, Some(findings)) => match &findings.table {
                Ok(found) => {
                    say_size(ui, measure, found.table.size(), source, depth_error);
                    widgets::note(
                        ui,
                        format!(
                            "The camera is {:.0} {} above it.",
                            measure.count(found.camera.position().z),
                            measure.symbol()
                        ),
                    );
                    camera_view::warnings(ui, findings.warnings.iter().filter(|warning| !warning.is_corrected()));
                }
                Err(why @ NotFound::Lens(_)) => {
                    forms::problem(ui, why);
                    if ui.button("Go on without the lens").clicked() {
                        view.lens = None;
                    }
                }
                Err(why) => forms::warning(ui, why),
            },
        }
        if clicks && !view.corners.is_empty() && ui.button("Click the corners again").clicked() {
            view.corners.clear();
            view.forget();
        }
    });
}

/// Where a table's size comes from.
#[derive(Clone, Copy)]
enum SizeSource {
    /// The picture, by the anchors' printed size.
    Found,
    /// A typed length and the clicked corners.
    Clicked,
    /// The boxes or a file, which may never have been looked at.
    Stated,
}

fn say_size(ui: &mut Ui, measure: Measure, size: TableSize, source: SizeSource, depth_error: Option<Inches>) {
    let size = format!("{:.1} × {}", measure.count(size.width), measure.show(size.depth));
    match (source, depth_error) {
        (SizeSource::Found, _) => forms::good(ui, format!("Found a table of {size}.")),
        (SizeSource::Stated, _) => forms::good(ui, format!("Found the anchors. The table is taken to be {size}.")),
        (SizeSource::Clicked, None) => forms::good(ui, format!("The table is {size}.")),
        (SizeSource::Clicked, Some(error)) => {
            forms::good(ui, format!("The table is about {size}."));
            widgets::note(
                ui,
                format!(
                    "Its depth is judged from the picture, to {}. Tape a side edge for closer ranges.",
                    measure.show(error)
                ),
            );
        }
    }
}

/// Lets a taped distance between two anchors fix the scale, in place of the size at which they were printed.
fn known_length(ui: &mut Ui, draft: &mut SetupDraft) {
    widgets::note(ui, "Printers often shrink a page. Tape from the centre of one anchor to the centre of another.");
    let table = draft.table();
    let anchors = table.as_ref().map(Table::anchors).unwrap_or_default();
    let apart =
        |a: TagId, b: TagId| Some(table.as_ref()?.anchor(a)?.pose.at.distance(table.as_ref()?.anchor(b)?.pose.at));
    let (mut from, mut to, mut length) = match (draft.scale, anchors) {
        (Scale::Between(from, to, length), _) => (from, to, length),
        (Scale::AsPrinted, [from, to, ..]) => (from.id, to.id, apart(from.id, to.id).unwrap_or_default()),
        _ => return,
    };
    let before = (from, to);
    for (label, end) in [("From anchor", &mut from), ("To anchor", &mut to)] {
        forms::row(ui, label, |ui| {
            ComboBox::from_id_salt(label).selected_text(end.to_string()).show_ui(ui, |ui| {
                for anchor in anchors {
                    ui.selectable_value(end, anchor.id, anchor.id.to_string());
                }
            })
        });
    }
    if (from, to) != before {
        length = apart(from, to).unwrap_or(Inches::ZERO);
    }
    let typed = |ui: &mut Ui| widgets::length(ui, &mut length, draft.lengths.measure, 0.0..=1200.0);
    if forms::row(ui, "Known length", typed).accessible_name("Known length").changed() || (from, to) != before {
        draft.scale = Scale::Between(from, to, length);
    }
    if draft.scale != Scale::AsPrinted && ui.button("Trust the printer").clicked() {
        draft.scale = Scale::AsPrinted;
    }
}

fn paint_anchor(shown: &Shown, id: TagId, square: &JudgedSquare) {
    let corners = square.corners.map(|corner| shown.mapping.pixel_to_screen(corner)).to_vec();
    shown.painter.add(Shape::closed_line(corners, Stroke::new(2.5, theme::GOOD)));
    shown.caption(shown.mapping.pixel_to_screen(square.centre()), &id.to_string(), theme::GOOD);
}
