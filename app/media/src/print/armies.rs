//! Sheets for the pieces of one battle: only the tags that they need, each with its piece's name.

use battle::overlay::{Colour, Livery};
use battle::{Battle, Binding, Command, Error, Rig};
use calibration::{Table, TagRole};
use rules::PieceId;

use super::{Base, Sheets, TagSizes};

/// The piece that a tag is printed for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    /// What the players call it.
    pub name: String,
    /// Its side's.
    pub colour: Colour,
}

/// The battle's table with its tags at the sizes to ask of a printer, whatever that has made of earlier ones. Until a
/// figure has a tag, theirs are the smallest that the camera reads well.
pub fn table_for(battle: &Battle) -> Table {
    let own = battle.rig().map_or_else(|| Table::standard(battle.game().settings().table), |rig| rig.table.clone());
    let is_in_use = battle.tags().bindings().chain(battle.reservations()).next().is_some();
    let smallest =
        battle.camera().filter(|_| !is_in_use).and_then(|camera| camera.smallest_tag(own.size(), own.family()));
    let asked = |role: TagRole| Some(own.tag_size(role.first())? * (1.0 / own.print_scale()));
    let [anchor, token, figure, vehicle] =
        [TagRole::Anchor, TagRole::Token, TagRole::Figure, TagRole::Vehicle].map(asked);
    TagSizes { anchor, token, figure: smallest.or(figure), vehicle }.applied_to(&own).unwrap_or(own)
}

impl Sheets {
    /// Makes these the tags of some `pieces` of a battle and nothing else. Returns what to tell the battle once they are
    /// printed.
    pub fn for_pieces(&mut self, battle: &Battle, pieces: &[PieceId]) -> Result<Command, Error> {
        if pieces.is_empty() {
            return Err(Error::Invalid("no piece needs a tag; add the armies first".to_owned()));
        }
        let fitted = |binding: Binding| {
            let binding = binding.sized(self.table.tag_size(binding.tag).unwrap_or_default());
            if self.base == Base::Paper { binding.on_paper() } else { binding }
        };
        let bindings: Vec<Binding> = battle.tags_for(pieces)?.into_iter().map(fitted).collect();
        let owner = |binding: &Binding| {
            let piece = battle.game().piece(binding.piece)?;
            Some((
                binding.tag,
                Owner { name: piece.name.clone(), colour: Livery::of(battle.game(), piece.side).colour },
            ))
        };
        self.owners = bindings.iter().filter_map(owner).collect();
        self.ids = self.owners.keys().copied().collect();
        self.lens_board = false;

        let resized = |rig: &Rig| {
            let printed = |role: TagRole| Some(self.table.tag_size(role.first())? * rig.table.print_scale());
            let sizes = TagSizes {
                figure: printed(TagRole::Figure),
                vehicle: printed(TagRole::Vehicle),
                ..TagSizes::default()
            };
            Some(Command::SetRig(Rig { table: sizes.applied_to(&rig.table).ok()?, ..rig.clone() }))
        };
        Ok(Command::All(battle.rig().and_then(resized).into_iter().chain([Command::Reserve(bindings)]).collect()))
    }
}
