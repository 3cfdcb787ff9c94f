//! Changes that the players make outright, with no dice: terms, armies, stats and terrain.

use std::sync::Arc;

use rules::{
    Army, Design, Event, Game, Mount, Phrase, Piece, PieceId, Placement, Referee, Settings, Side, SideId, Terrain,
    TerrainId, Turn,
};
use serde::{Deserialize, Serialize};
use tabletop::{Inches, TagId};
use text::Key;

use super::command::storable;
use crate::caption::terms_caption;
use crate::record::Record;
use crate::{Battle, Error, Origin, Rig, Tagging, Transaction};

const LONGEST_TABLE: Inches = Inches(1200.0);

/// A new value for one stat of a piece, or of one of its items.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatChange {
    /// The piece.
    pub piece: PieceId,
    /// The item's place among the piece's; none for the unit's own stat.
    pub item: Option<usize>,
    /// Whether it goes for every piece of the same unit, or with the same item.
    pub for_all_alike: bool,
    /// The stat.
    pub key: Key,
    /// As typed. A blank is the book's value.
    pub value: String,
}

impl StatChange {
    /// The design of `piece` after the change, if that concerns it. `changed` is the piece that it was made on.
    fn applied_to(&self, piece: &Piece, changed: &Piece) -> Option<Design> {
        let mut design = piece.design.clone();
        let stats = match self.item {
            _ if piece.id != changed.id && !self.for_all_alike => return None,
            None if design.unit != changed.design.unit => return None,
            None => &mut design.stats,
            Some(index) if piece.id == changed.id => &mut design.items.get_mut(index)?.stats,
            Some(index) => {
                let key = &changed.design.items.get(index)?.key;
                &mut design.items.iter_mut().find(|item| item.key == *key)?.stats
            }
        };
        rules::set_value(stats, &self.key, &self.value);
        Some(design)
    }
}

impl Battle {
    pub(super) fn edit(&mut self, caption: Phrase, events: Vec<Event>, tagging: Vec<Tagging>) -> Result<(), Error> {
        self.check_events(&events)?;
        let before = self.state.game.settings().clone();
        self.commit(Transaction { tagging, ..Transaction::new(Origin::Edit, caption, events) });
        if *self.state.game.settings() != before {
            self.referee = Arc::new(Referee::new(self.state.game.settings())?);
        }
        Ok(())
    }

    fn check_events(&self, events: &[Event]) -> Result<(), Error> {
        self.check_room(&events)?;
        storable(events.to_vec())?;
        events.iter().try_for_each(|event| match event {
            Event::Agreed { settings }
                if settings.rules != self.state.game.settings().rules && self.state.game.pieces().next().is_some() =>
            {
                Err(Error::Invalid(format!(
                    "this battle's pieces follow the {} rules; start a new battle to play {}",
                    self.state.game.settings().rules,
                    settings.rules
                )))
            }
            Event::Agreed { settings } => check_settings(settings),
            Event::Side { id, .. } if usize::from(id.0) >= Game::MOST_SIDES => {
                Err(Error::Invalid(format!("a battle has {} sides at most; let players share one", Game::MOST_SIDES)))
            }
            Event::Redesigned { design, .. } => Ok(self.referee.price(design).map(drop)?),
            _ => Ok(()),
        })
    }

    pub(super) fn piece(&self, id: PieceId) -> Result<&Piece, Error> {
        self.game().piece(id).ok_or_else(|| Error::Invalid("that piece is not in the battle; add it first".to_owned()))
    }

    fn side(&self, id: SideId) -> Result<&Side, Error> {
        self.game().side(id).ok_or_else(|| Error::Invalid("that side is not in the battle; add it first".to_owned()))
    }

    pub(super) fn agree(&mut self, settings: Settings, mut sides: Vec<(SideId, Side)>) -> Result<(), Error> {
        let game = self.game();
        sides.retain(|(id, side)| game.side(*id) != Some(side));
        let caption = terms_caption(&self.referee, game, &settings, &sides);
        let mut events = if settings == *game.settings() { Vec::new() } else { self.referee.agree(game, settings) };
        events.extend(sides.into_iter().map(|(id, side)| Event::Side { id, side }));
        if events.is_empty() { Ok(()) } else { self.edit(caption, events, Vec::new()) }
    }

    pub(super) fn give_turn(&mut self, side: SideId) -> Result<(), Error> {
        let caption = Phrase::literal(&format!("The next go is for {}", self.side(side)?.name));
        let turn = Turn { side: Some(side), ..self.game().turn().clone() };
        self.edit(caption, vec![Event::Turn { turn }], Vec::new())
    }

    pub(super) fn set_terrain(&mut self, id: TerrainId, terrain: Option<Terrain>) -> Result<(), Error> {
        let caption = match (self.game().terrain().get(&id), &terrain) {
            (None, Some(new)) => format!("{} is drawn", new.name),
            (Some(_), Some(new)) => format!("{} is changed", new.name),
            (Some(old), None) => format!("{} is removed", old.name),
            (None, None) => return Ok(()),
        };
        self.edit(Phrase::literal(&caption), vec![Event::Terrain { id, terrain }], Vec::new())
    }

    pub(super) fn set_stat(&mut self, change: &StatChange) -> Result<(), Error> {
        let changed = self.piece(change.piece)?;
        let footprint = |design: &Design| self.referee.recruit(self.game(), "", None, design.clone()).ok()?.footprint;
        let mut events = Vec::new();
        for piece in self.game().pieces() {
            let Some(design) = change.applied_to(piece, changed) else { continue };
            let resized = footprint(&design);
            if resized != footprint(&piece.design) {
                events.push(Event::Resized { piece: piece.id, footprint: resized });
            }
            events.push(Event::Redesigned { piece: piece.id, design });
        }
        let others = if change.for_all_alike { " and all like it" } else { "" };
        let value = if change.value.trim().is_empty() { "as in the book" } else { &change.value };
        let caption = format!("{}{others}: {} is now {value}", changed.name, change.key.title());
        self.edit(Phrase::literal(&caption), events, Vec::new())
    }

    pub(super) fn recruit(
        &mut self,
        name: &str,
        side: Option<SideId>,
        design: Design,
        tag: Option<(TagId, Mount)>,
    ) -> Result<(), Error> {
        let piece = self.referee.recruit(self.game(), name, side, design)?;
        let binding = tag.map(|(tag, mount)| self.tie(&piece, tag, mount));
        let caption = format!("{} joins the battle", piece.id).into();
        self.edit(caption, vec![Event::Added { piece: piece.into() }], Vec::new())?;
        self.bind(Vec::from_iter(binding))
    }

    pub(super) fn recruit_at(
        &mut self,
        name: &str,
        side: Option<SideId>,
        design: Design,
        at: Placement,
    ) -> Result<(), Error> {
        let piece = self.referee.recruit(self.game(), name, side, design)?;
        let (caption, placed) =
            (format!("{} joins the battle", piece.id).into(), Event::Placed { piece: piece.id, to: Some(at) });
        self.edit(caption, vec![Event::Added { piece: piece.into() }, placed], Vec::new())
    }

    pub(super) fn muster(&mut self, side: SideId, army: &Army) -> Result<(), Error> {
        let joining = Event::Side { id: side, side: Side { name: army.name.clone(), ..Side::default() } };
        let joining = self.state.game.side(side).is_none().then_some(joining);
        let events = joining.into_iter().chain(self.referee.muster(&self.state.game, side, army)?).collect();
        self.edit(Phrase::literal(&format!("An army takes the field: {}", army.name)), events, Vec::new())
    }

    pub(super) fn withdraw(&mut self, side: SideId) -> Result<(), Error> {
        let caption = Phrase::literal(&format!("{} pieces are withdrawn", text::possessive(&self.side(side)?.name)));
        let own = self.game().pieces().filter(|piece| piece.side == Some(side));
        self.edit(caption, own.map(|piece| Event::Removed { piece: piece.id }).collect(), Vec::new())
    }

    pub(super) fn set_rig(&mut self, rig: Rig) -> Result<(), Error> {
        let mut settings = self.state.game.settings().clone();
        settings.table = rig.table.size();
        if settings != *self.state.game.settings() {
            self.edit("The table is measured".into(), vec![Event::Agreed { settings }], Vec::new())?;
        }
        if self.rig() != Some(&rig) {
            self.log(Record::Rig(Box::new(rig)));
        }
        Ok(())
    }
}

pub(super) fn check_settings(settings: &Settings) -> Result<(), Error> {
    for length in [settings.table.width, settings.table.depth] {
        if !(length > Inches::ZERO && length <= LONGEST_TABLE) {
            return Err(Error::Invalid(format!("a table's side cannot be {length}; give up to {LONGEST_TABLE:.0}")));
        }
    }
    Referee::new(settings)?;
    Ok(())
}
