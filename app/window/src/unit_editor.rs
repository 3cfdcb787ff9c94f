//! Naming and arming one line of an army.

mod armoury;

use egui::{Button, CollapsingHeader, ComboBox, Response, RichText, ScrollArea, Sides, Ui};
use rules::stats::COST;
use rules::{Army, Catalogue, Design, Field, Item, Kind, Listing, Points, Referee};
use selection::words;

use crate::{forms, theme, widgets};

/// What a custom unit is called until it is named.
pub(crate) const CUSTOM_NAME: &str = "Custom unit";

/// Edits the line at `index`, if there is one.
pub(crate) fn show(ui: &mut Ui, referee: &Referee, army: &mut Army, index: usize) {
    let catalogue = referee.catalogue();
    let carries = |design: &Design| referee.kind_of(design).is_some_and(|kind| kind != Kind::Figure);
    let others = army.units.iter().enumerate().filter(|(other, unit)| *other != index && carries(&unit.design));
    let carriers: Vec<String> = others.map(|(_, unit)| unit.name.clone()).collect();
    let Some(unit) = army.units.get_mut(index) else { return };
    let old_name = unit.name.clone();
    widgets::section(
        ui,
        Listing::with_key(&catalogue.units, &unit.design.unit).map_or(&old_name, |listing| &listing.name),
    );
    let name = forms::text_row(ui, "Unit name", "", &mut unit.name);
    if old_name.starts_with(CUSTOM_NAME) {
        widgets::start_typing_when_new(&name);
    }
    let mut squad = unit.squad.clone().unwrap_or_default();
    forms::text_row(ui, "Squad", "None", &mut squad);
    unit.squad = Some(squad).filter(|squad| !squad.is_empty());
    if !carriers.is_empty() && referee.kind_of(&unit.design) != Some(Kind::Building) {
        forms::row(ui, "Starts in", |ui| {
            ComboBox::from_id_salt("aboard").selected_text(unit.aboard.as_deref().unwrap_or("The open")).show_ui(
                ui,
                |ui| {
                    ui.selectable_value(&mut unit.aboard, None, "The open");
                    for carrier in &carriers {
                        ui.selectable_value(&mut unit.aboard, Some(carrier.clone()), carrier);
                    }
                },
            )
        });
    }
    design(ui, referee, &mut unit.design);
    if unit.name != old_name {
        let name = unit.name.clone();
        let passengers = army.units.iter_mut().filter(|unit| unit.aboard.as_ref() == Some(&old_name));
        passengers.for_each(|unit| unit.aboard = Some(name.clone()));
    }
}

/// Edits what a piece carries and its stats, beside what they come to.
pub(crate) fn design(ui: &mut Ui, referee: &Referee, design: &mut Design) {
    let catalogue = referee.catalogue();
    match referee.price(design) {
        Ok(line) => {
            let parts: Vec<String> = line.parts.iter().map(|(part, cost)| format!("{part}: {cost}")).collect();
            ui.label(theme::strong(format!("{} each", words::points(line.each)))).on_hover_text(parts.join("\n"));
            widgets::note(ui, &line.summary);
        }
        Err(refusal) => forms::problem(ui, refusal),
    }
    let unit = Listing::with_key(&catalogue.units, &design.unit);
    let (size, stats) = size_and_stats(unit.map_or(&[], |unit| &unit.fields));
    widgets::fields(ui, &size, &mut design.stats);
    widgets::section(ui, "Carries");
    let mut index = 0;
    design.items.retain_mut(|item| {
        index += 1;
        ui.push_id(index, |ui| forms::card(ui, false, |ui| carried(ui, catalogue, item))).inner
    });
    if let Some(armed) = armoury::show(ui, referee, design) {
        *design = armed;
    }
    if let Some(unit) = unit.filter(|_| !stats.is_empty()) {
        let mut is_free = design.stats.get(COST).is_some_and(|cost| cost == "0");
        let can_be_free = unit.kinds.contains(&Kind::Building) && unit.fields.iter().any(|field| field.key == COST);
        if can_be_free && ui.checkbox(&mut is_free, "It is free scenery").changed() {
            design.stats.remove(COST);
            design.stats.extend(is_free.then(|| (COST.into(), "0".to_owned())));
        }
        widgets::section(ui, "Stats");
        widgets::note(ui, "Type over any of them. Empty a box for its usual value.");
        widgets::fields(ui, &stats, &mut design.stats);
    }
}

/// The fields that say how large a unit is, which come first, and the rest.
fn size_and_stats(fields: &[Field]) -> (Vec<Field>, Vec<Field>) {
    let has_size = fields.iter().any(|field| field.key == "size");
    let first: &[&str] = if has_size { &["size"] } else { &["length", "width", "height"] };
    fields.iter().cloned().partition(|field| first.contains(&field.key.as_str()))
}

/// Shows one item, and returns whether it is still carried.
fn carried(ui: &mut Ui, catalogue: &Catalogue, item: &mut Item) -> bool {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 22.0;
    let name = catalogue.item_name(item);
    let drop_button = |ui: &mut Ui| ui.small_button("Drop").accessible_name(format!("Drop {name}")).clicked();
    let (_, dropped) = Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(theme::strong(&name)), drop_button);
    let Some(listing) = Listing::with_key(&catalogue.items, &item.key) else { return !dropped };
    // Typed stats are in the unit's own summary.
    if !listing.summary.is_empty() && item.stats.is_empty() {
        widgets::note(ui, &listing.summary);
    }
    if !listing.attachments.is_empty() || !listing.fields.is_empty() {
        CollapsingHeader::new(format!("Change the {name}")).id_salt("change").show(ui, |ui| {
            for attachment in &listing.attachments {
                let mut on = item.with.contains(&attachment.key);
                if ui.checkbox(&mut on, &attachment.label).changed() {
                    item.with.retain(|key| *key != attachment.key);
                    item.with.extend(on.then(|| attachment.key.clone()));
                }
            }
            widgets::fields(ui, &listing.fields, &mut item.stats);
        });
    }
    !dropped
}

/// A button that opens `listings` under their headings. Returns the one that is picked.
pub(crate) fn menu<'a>(ui: &mut Ui, label: &str, listings: impl Iterator<Item = &'a Listing>) -> Option<&'a Listing> {
    let mut picked = None;
    ui.menu_button(label, |ui| {
        ui.set_width(300.0);
        ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
            for (group, listings) in grouped(listings, |listing| &listing.group) {
                widgets::note(ui, group);
                picked = listings.into_iter().filter(|it| listing(ui, it).clicked()).last().or(picked);
            }
        });
    });
    picked
}

/// A button as wide as its column, with a listing's name and price.
pub(crate) fn listing(ui: &mut Ui, listing: &Listing) -> Response {
    let price = if listing.cost == Points::ZERO { String::new() } else { listing.cost.to_string() };
    let button = Button::new(&listing.name).right_text(RichText::new(price).weak()).truncate();
    let response = ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0))).accessible_name(&listing.name);
    widgets::helped(response, &listing.summary)
}

/// Things under their headings, each in the order given.
pub(crate) fn grouped<'a, T>(
    all: impl IntoIterator<Item = &'a T>,
    heading: fn(&T) -> &str,
) -> Vec<(&'a str, Vec<&'a T>)> {
    let mut groups: Vec<(&str, Vec<&T>)> = Vec::new();
    for one in all {
        match groups.iter_mut().find(|(group, _)| *group == heading(one)) {
            Some((_, members)) => members.push(one),
            None => groups.push((heading(one), vec![one])),
        }
    }
    groups
}
