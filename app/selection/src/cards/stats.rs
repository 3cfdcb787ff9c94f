//! The part of a card that changes a piece's stats in mid-game: for one roll, for the piece, or for all like it.

use rules::{Field, Listing, Order, Piece, Values};
use text::Key;

use crate::card_parts::{Block, CardInput, Ink, TextSize, note, pick, text};
use crate::{Intent, PlayState, Scope, Setting, settings};

/// With the `order` that the piece is about to give, its stats can be changed for that alone.
pub(super) fn fold(play: &PlayState, piece: &Piece, order: Option<&Order>) -> Block {
    let catalogue = play.battle.referee().catalogue();
    let scope = settings::scope(play);
    let scopes = [(Scope::Roll, "This roll"), (Scope::Piece, "This piece"), (Scope::Always, "Always")];
    let offered = scopes.into_iter().filter(|&(scope, _)| scope != Scope::Roll || order.is_some());
    let mut blocks = vec![pick(&scope, offered, Intent::SetScope)];
    let mut values = piece.design.stats.clone();
    if let (Scope::Roll, Some(order)) = (scope, order) {
        values.extend(order.stats.clone());
    }
    blocks.extend(inputs(piece, None, listed(&catalogue.units, &piece.design.unit), &values));
    for (index, item) in piece.design.items.iter().enumerate() {
        let fields = listed(&catalogue.items, &item.key);
        if scope != Scope::Roll && !fields.is_empty() {
            blocks.push(text(TextSize::Section, Ink::Muted, item.key.title()));
            blocks.extend(inputs(piece, Some(index), fields, &item.stats));
        }
    }
    blocks.push(note("A blank is the book's value. Past results stay as they were."));
    Block::Fold("Change stats", blocks)
}

fn listed<'a>(listings: &'a [Listing], key: &Key) -> &'a [Field] {
    Listing::with_key(listings, key).map_or(&[], |listing| &listing.fields)
}

fn inputs(piece: &Piece, item: Option<usize>, fields: &[Field], values: &Values) -> impl Iterator<Item = Block> {
    fields.iter().map(move |field| {
        let value = values.get(&field.key).unwrap_or(&field.value).clone();
        let setting = Setting::Stat { piece: piece.id, item, key: field.key.clone() };
        Block::Input(setting, CardInput::Field(Field { value, ..field.clone() }))
    })
}
