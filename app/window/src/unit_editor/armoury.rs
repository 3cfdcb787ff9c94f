//! Picking a weapon or some gear, from what a design can carry.

use std::sync::Arc;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{PopupCloseBehavior, ScrollArea, Ui};
use rules::{Design, Fitting, Referee};
use selection::words;

use super::{grouped, listing};
use crate::{theme, widgets};

/// The open menu. Trying every item takes a moment, so it is done once for a design.
#[derive(Clone)]
struct Armoury {
    design: Design,
    fittings: Arc<[Fitting]>,
    search: String,
    shows_all: bool,
}

/// A button that opens the menu. Returns the design with the item that is picked.
pub(super) fn show(ui: &mut Ui, referee: &Referee, design: &Design) -> Option<Design> {
    let id = ui.scope_id().with("armoury");
    let kept = ui.data_mut(|data| data.remove_temp::<Option<Armoury>>(id)).flatten();
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let menu = |ui: &mut Ui| {
        let fresh = || Armoury {
            design: design.clone(),
            fittings: referee.fittings(design).into(),
            search: String::new(),
            shows_all: false,
        };
        let mut armoury = kept.filter(|kept| kept.design == *design).unwrap_or_else(fresh);
        let picked = armoury.show(ui);
        ui.data_mut(|data| data.insert_temp(id, Some(armoury)));
        picked.inspect(|_| ui.close())
    };
    MenuButton::new("Add a weapon or gear").config(config).ui(ui, menu).1?.inner
}

impl Armoury {
    fn show(&mut self, ui: &mut Ui) -> Option<Design> {
        ui.set_width(380.0);
        let search = widgets::text_box(ui, "Search weapons and gear", "Search", &mut self.search, f32::INFINITY);
        if ui.memory(|memory| memory.focused().is_none()) {
            search.request_focus();
        }
        let found = |fitting: &&Fitting| {
            let rules::Listing { name, group, summary, .. } = &fitting.listing;
            widgets::is_found(&self.search, &format!("{name} {group} {summary}"))
        };
        let unfit = self.fittings.iter().filter(found).filter(|fitting| !fitting.fits).count();
        let offered: Vec<&Fitting> =
            self.fittings.iter().filter(found).filter(|fitting| fitting.fits || self.shows_all).collect();
        if unfit > 0 {
            ui.checkbox(&mut self.shows_all, format!("Show the {unfit} that it cannot carry"));
        }
        let mut picked = None;
        ScrollArea::vertical().min_scrolled_height(360.0).max_height(360.0).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if offered.is_empty() {
                widgets::note(ui, "Nothing that it can carry goes by those words.");
            }
            for (group, fittings) in grouped(offered, |fitting| &fitting.listing.group) {
                widgets::section(ui, group);
                if let Some(fitting) = fittings.into_iter().filter(|fitting| offer(ui, fitting)).last() {
                    picked = Some(fitting.design.clone());
                }
            }
        });
        picked
    }
}

/// Returns whether it was picked.
fn offer(ui: &mut Ui, fitting: &Fitting) -> bool {
    let is_picked = listing(ui, &fitting.listing).clicked();
    if !fitting.listing.summary.is_empty() {
        widgets::note(ui, &fitting.listing.summary);
    }
    if let Some(odds) = &fitting.odds {
        widgets::remark(ui, format!("Against a trooper: {}", words::odds(odds)), theme::GOOD);
    }
    match &fitting.replaces {
        Some(other) => widgets::remark(ui, format!("In place of its {other}"), theme::WARN),
        None if !fitting.fits => widgets::remark(ui, "The rules would object", theme::WARN),
        None => {}
    }
    ui.add_space(6.0);
    is_picked
}
