//! Pricing armies and bringing them into a battle.

use text::Key;

use super::{Referee, Refusal, unknown};
use crate::kit::Blueprint;
use crate::model::{Appraisal, Army, Design, Event, Game, Line, Piece, PieceId, Recruit, SideId, limits};

/// The most pieces in one battle.
const MOST_PIECES: usize = 5000;

impl Referee {
    /// Prices one design.
    pub fn price(&self, design: &Design) -> Result<Line, Refusal> {
        Ok(self.blueprint(design)?.line)
    }

    fn blueprint(&self, design: &Design) -> Result<Blueprint, Refusal> {
        limits::check_design(design).and_then(|()| self.ruleset.blueprint(design)).map_err(Refusal::Invalid)
    }

    /// Prices an army line by line and lists every objection to it.
    pub fn appraise(&self, army: &Army) -> Result<Appraisal, Refusal> {
        self.admit(army, 0)?;
        let named = |name: &str, why: Refusal| Refusal::Invalid(format!("{name}: {why}"));
        let lines = army.units.iter().map(|unit| self.price(&unit.design).map_err(|why| named(&unit.name, why)));
        let lines: Vec<Line> = lines.collect::<Result<_, _>>()?;
        let cost = lines.iter().zip(&army.units).map(|(line, unit)| line.each * unit.count).sum();
        Ok(Appraisal { cost, lines, objections: self.ruleset.inspect(army, cost) })
    }

    /// A new piece for `game`, not yet on the table. An [`Event::Added`] brings it in.
    pub fn recruit(&self, game: &Game, name: &str, side: Option<SideId>, design: Design) -> Result<Piece, Refusal> {
        let blueprint = self.blueprint(&design)?;
        let name = if name.trim().is_empty() { design.unit.title() } else { name.trim().to_owned() };
        let piece = Piece::new(game.next_piece(), blueprint.kind, design, blueprint.footprint);
        Ok(Piece { name, side, cost: blueprint.line.each.number(), ..piece })
    }

    /// The events that bring an army in for `side`. Points warn and never refuse, so objections do not stop it.
    pub fn muster(&self, game: &Game, side: SideId, army: &Army) -> Result<Vec<Event>, Refusal> {
        self.admit(army, game.pieces().count())?;
        let mut names: std::collections::HashSet<Key> = game.pieces().map(|piece| Key::new(&piece.name)).collect();
        let mut pieces: Vec<(&Recruit, Piece)> = Vec::new();
        for unit in &army.units {
            let model = self.recruit(game, &unit.name, Some(side), unit.design.clone())?;
            let plain = (unit.count == 1).then(|| model.name.clone());
            let mut candidates =
                plain.into_iter().chain((1 + u32::from(unit.count == 1)..).map(|n| format!("{} {n}", model.name)));
            for _ in 0..unit.count {
                let name = candidates.find(|name| names.insert(Key::new(name))).unwrap_or_default();
                let id = PieceId(model.id.0.saturating_add(pieces.len() as u32));
                pieces.push((unit, Piece { id, name, squad: unit.squad.clone(), ..model.clone() }));
            }
        }
        let mut events: Vec<Event> =
            pieces.iter().map(|(_, piece)| Event::Added { piece: piece.clone().into() }).collect();
        for (unit, piece) in &pieces {
            let Some(wanted) = &unit.aboard else { continue };
            let is_wanted = |name: &str| Key::new(name) == Key::new(wanted);
            let others = || pieces.iter().filter(|(_, other)| other.id != piece.id);
            let carrier = others().find(|(entry, other)| is_wanted(&entry.name) || is_wanted(&other.name));
            let (_, carrier) =
                carrier.ok_or_else(|| unknown("carrier", wanted, others().map(|(entry, _)| &entry.name)))?;
            events.push(Event::Boarded { piece: piece.id, carrier: Some(carrier.id) });
        }
        Ok(events)
    }

    fn admit(&self, army: &Army, present: usize) -> Result<(), Refusal> {
        let (name, ours) = (&army.name, self.info.key);
        if army.rules != ours {
            let theirs = &army.rules;
            return Err(Refusal::Invalid(format!(
                "\"{name}\" is a {theirs} army, but these are the {ours} rules; pick a {ours} army"
            )));
        }
        let count = army.units.iter().fold(present, |count, unit| count.saturating_add(unit.count as usize));
        if count > MOST_PIECES {
            return Err(Refusal::Invalid(format!("\"{name}\" would make {count} pieces; field {MOST_PIECES} at most")));
        }
        limits::check_army(army).map_err(Refusal::Invalid)
    }
}
