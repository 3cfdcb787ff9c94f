//! Printing tags for the pieces that have none. Each has its piece's name, and takes over once it is put on.

use std::collections::BTreeSet;
use std::error::Error;

use battle::Battle;
use calibration::{Table, TagRole};
use egui::Ui;
use live::Picture;
use media::print::{self, Base, TagSizes};
use rules::PieceId;
use selection::{formation, words};
use tabletop::Millimetres;

use crate::forms::{self, HeaderBar};
use crate::route::Route;
use crate::sheet_form::{self, SheetForm};
use crate::shell::{OpenBattle, Shell};
use crate::{theme, widgets};

pub(crate) struct PrintTags {
    form: SheetForm,
    /// The sizes to print at, but for figures' tags, which have this one.
    table: Table,
    size: Millimetres,
    /// The pieces that are to go on without a tag.
    left_out: BTreeSet<PieceId>,
    has_anchors: bool,
}

impl PrintTags {
    pub(crate) fn new(shell: &Shell, battle: &Battle) -> Self {
        let table = print::table_for(battle);
        let size = table.tag_size(TagRole::Figure.first()).unwrap_or(TagRole::Figure.standard_size());
        Self { form: SheetForm::new(shell, Base::Paper), table, size, left_out: BTreeSet::new(), has_anchors: false }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, shell: &mut Shell, OpenBattle { battle, session }: &OpenBattle) {
        if (HeaderBar { back: "Battle", title: "Print tags", next: "", why_disabled: None }).show(ui, |_| {}).is_some()
        {
            shell.go_to(Route::Play);
        }
        forms::side_panel(ui, "print tags", |ui| {
            self.size(ui, battle);
            ui.checkbox(&mut self.has_anchors, "Anchors too, which find a camera that is knocked");
            if self.has_anchors {
                widgets::note(ui, "Once they are laid, choose Camera and table in the menu, then Anchors anywhere.");
            }
            if self.form.show(ui, shell)
                && let Err(why) = self.make(shell, battle)
            {
                shell.notices.error(why);
            }
        });
        forms::page(ui, 700.0, |ui| self.pieces(ui, shell, battle, session.picture().as_ref()));
    }

    fn pieces(&mut self, ui: &mut Ui, shell: &mut Shell, battle: &Battle, picture: Option<&Picture>) {
        ui.label(theme::heading("Who gets a tag?"));
        ui.label(
            "A tag tells look-alikes apart, shows which way a piece faces, and measures more closely. Each is printed with \
             its piece's name, and takes over when you put it on. The rest are followed as they are now.",
        );
        let groups = formation::groups(battle.pieces_to_tag());
        if groups.is_empty() {
            widgets::note(ui, "Every piece has one.");
        }
        ui.horizontal(|ui| {
            if ui.small_button("All").clicked() {
                self.left_out.clear();
            }
            if ui.small_button("None").clicked() {
                self.left_out = battle.pieces_to_tag().map(|piece| piece.id).collect();
            }
        });
        for group in groups {
            let ids = group.ids();
            let mut is_printed = !ids.iter().any(|id| self.left_out.contains(id));
            ui.horizontal(|ui| {
                widgets::emblem(ui, battle.game(), group.members.first().and_then(|piece| piece.side));
                if ui.checkbox(&mut is_printed, group.name).changed() {
                    self.left_out.retain(|id| !ids.contains(id));
                    self.left_out.extend(ids.iter().filter(|_| !is_printed));
                }
                widgets::note(ui, words::counted(ids.len(), "tag"));
                ids.iter().take(8).for_each(|&id| _ = shell.portraits.show(ui, battle, picture, id, 36.0));
            });
        }
    }

    fn size(&mut self, ui: &mut Ui, battle: &Battle) {
        widgets::section(ui, "The size of a figure's tag");
        if battle.tags().bindings().any(|binding| TagRole::of_marker(binding.tag) == TagRole::Figure) {
            return widgets::note(ui, format!("A {}, like those that are in use.", sheet_form::tile(self.size)));
        }
        sheet_form::pick_size(ui, &mut self.size);
        match battle.camera().map(|camera| camera.smallest_tag(self.table.size(), self.table.family())) {
            Some(Some(least)) if self.size >= least => {
                forms::good(
                    ui,
                    format!("This camera reads tags down to a {} all over the table.", sheet_form::tile(least)),
                );
            }
            Some(Some(least)) => forms::warning(
                ui,
                format!("This camera needs a {} to read them all over the table.", sheet_form::tile(least)),
            ),
            Some(None) => forms::warning(
                ui,
                "This camera is too far away to read tags well. Bring it nearer, or use a sharper one.",
            ),
            None => widgets::note(ui, "Set a camera up to learn the smallest that it reads."),
        }
    }

    fn make(&mut self, shell: &mut Shell, battle: &Battle) -> Result<(), Box<dyn Error>> {
        let mut sheets =
            self.form.sheets(TagSizes { figure: Some(self.size), ..TagSizes::default() }.applied_to(&self.table)?);
        let pieces: Vec<PieceId> =
            battle.pieces_to_tag().map(|piece| piece.id).filter(|id| !self.left_out.contains(id)).collect();
        let reserving = sheets.for_pieces(battle, &pieces)?;
        let anchors = self.table.anchors().iter().filter(|_| self.has_anchors).map(|anchor| anchor.id);
        sheets.ids = sheets.ids.iter().chain(anchors).collect();
        self.form.save(shell, &sheets)?;
        shell.send(reserving);
        Ok(())
    }
}
