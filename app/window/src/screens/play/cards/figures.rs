//! Changing a piece's figures in mid-game: for one roll, for the piece, or for all like it.

use egui::Ui;
use rules::{Design, Event, Field, Figures, Key, Listing, Order, Piece};

use crate::screens::play::desk::Desk;
use crate::widgets;

/// How far a changed figure reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Scope {
    #[default]
    Roll,
    Piece,
    /// Every piece of the same unit, or with the same item.
    Always,
}

/// Shows `piece`'s figures. With the `orders` that it is about to give, they can be changed for those alone.
pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, piece: &Piece, orders: Option<&mut [Order]>, scope: &mut Scope) {
    if orders.is_none() && *scope == Scope::Roll {
        *scope = Scope::Piece;
    }
    let scopes = [(Scope::Roll, "This roll"), (Scope::Piece, "This piece"), (Scope::Always, "Always")];
    widgets::pick(ui, scope, scopes.into_iter().skip(usize::from(orders.is_none())));
    let catalogue = desk.battle.referee().catalogue();
    let fields = listed(&catalogue.units, &piece.design.unit);
    let for_orders = orders.filter(|_| *scope == Scope::Roll);
    let mut figures = piece.design.figures.clone();
    figures.extend(for_orders.iter().flat_map(|orders| orders.first()).flat_map(|order| order.figures.clone()));
    match (changed(ui, fields, &figures), for_orders) {
        (Some((key, value)), Some(orders)) => {
            orders.iter_mut().for_each(|order| widgets::set_figure(&mut order.figures, &key, &value))
        }
        (Some((key, value)), None) => redesign(desk, piece, *scope, &key, &value, |design| {
            (design.unit == piece.design.unit).then_some(&mut design.figures)
        }),
        (None, _) => {}
    }
    for (index, item) in piece.design.items.iter().enumerate().filter(|_| *scope != Scope::Roll) {
        let fields = listed(&catalogue.items, &item.key);
        if !fields.is_empty() {
            widgets::section(ui, &item.key.title());
        }
        if let Some((key, value)) = ui.push_id(index, |ui| changed(ui, fields, &item.figures)).inner {
            let skipped = if *scope == Scope::Piece { index } else { 0 };
            redesign(desk, piece, *scope, &key, &value, |design| {
                design.items.iter_mut().skip(skipped).find(|one| one.key == item.key).map(|one| &mut one.figures)
            });
        }
    }
    widgets::note(ui, "A blank is the book's figure. Past results stay as they were.");
}

fn listed<'a>(listings: &'a [Listing], key: &Key) -> &'a [Field] {
    listings.iter().find(|listing| listing.key == *key).map_or(&[], |listing| &listing.fields)
}

fn changed(ui: &mut Ui, fields: &[Field], figures: &Figures) -> Option<(Key, String)> {
    let show = |field: &Field| {
        let value = widgets::field(ui, field, figures.get(&field.key).unwrap_or(&field.value))?;
        Some((field.key.clone(), value))
    };
    fields.iter().filter_map(show).last()
}

/// Sets a figure wherever `place` finds a home for it, in `piece` or in every piece.
fn redesign(
    desk: &Desk<'_>,
    piece: &Piece,
    scope: Scope,
    key: &Key,
    value: &str,
    place: impl Fn(&mut Design) -> Option<&mut Figures>,
) {
    let footprint =
        |design: &Design| desk.battle.referee().recruit(desk.game, "", None, design.clone()).ok()?.footprint;
    let mut events = Vec::new();
    for one in desk.game.pieces().filter(|one| scope == Scope::Always || one.id == piece.id) {
        let mut design = one.design.clone();
        let Some(figures) = place(&mut design) else { continue };
        widgets::set_figure(figures, key, value);
        if footprint(&design) != footprint(&one.design) {
            events.push(Event::Resized { piece: one.id, footprint: footprint(&design) });
        }
        events.push(Event::Redesigned { piece: one.id, design });
    }
    let others = if scope == Scope::Always { " and all like it" } else { "" };
    let value = if value.trim().is_empty() { "as in the book" } else { value };
    let caption = format!("{}{others}: {} is now {value}", piece.name, key.title());
    desk.edit(rules::Phrase::literal(&caption), events);
}
