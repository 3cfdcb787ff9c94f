//! Keeping a length's size when the unit that it was typed in is no longer the battle's.

use crate::measure::{self, Measure};
use crate::{Army, Design, Event, Figures, Game, Input, Key, Listing, Referee, Settings};

impl Referee {
    /// The events that put `game` under new settings. If its unit changes, every figure first names the old one.
    pub fn agree(&self, game: &Game, mut settings: Settings) -> Vec<Event> {
        let (old, mut events) = (game.settings(), Vec::new());
        // Until a piece has joined, the unit is still being chosen, and house rules are read in the one that is.
        if Measure::of(old) != Measure::of(&settings) && game.pieces().next().is_some() {
            for piece in game.pieces() {
                let mut design = piece.design.clone();
                self.name_unit(&mut design, Measure::of(old));
                if design != piece.design {
                    events.push(Event::Redesigned { piece: piece.id, design });
                }
            }
            if settings.house_rules == old.house_rules {
                settings.house_rules.push(&self.ruleset.house_rule_lengths());
            }
        }
        events.push(Event::Agreed { settings });
        events
    }

    /// Has an army and each of its lengths name the unit that it is built in, so that it means the same in any battle.
    pub fn name_army_unit(&self, army: &mut Army) {
        if self.catalogue.switches.iter().any(|switch| switch.key == measure::SWITCH) {
            let measure = Measure::of(&army.settings());
            army.switches.insert(measure::SWITCH.into(), measure.name().to_owned());
            army.units.iter_mut().for_each(|unit| self.name_unit(&mut unit.design, measure));
        }
    }

    fn name_unit(&self, design: &mut Design, measure: Measure) {
        let name = |listings: &[Listing], key: &Key, figures: &mut Figures| {
            let fields = listings.iter().filter(|listing| listing.key == *key).flat_map(|listing| &listing.fields);
            for field in fields.filter(|field| field.input == Input::Length) {
                if let Some(named) = figures.get(&field.key).and_then(|typed| measure.name_in(typed)) {
                    figures.insert(field.key.clone(), named);
                }
            }
        };
        name(&self.catalogue.units, &design.unit, &mut design.figures);
        design.items.iter_mut().for_each(|item| name(&self.catalogue.items, &item.key, &mut item.figures));
    }
}
