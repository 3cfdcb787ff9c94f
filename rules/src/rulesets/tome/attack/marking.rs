//! What players can mark as the result of an attack on something that does not simply die.

use super::Attack;
use crate::kit::{Pausable, Pause};
use crate::model::{Choice, Field, Input, Target};
use crate::rulesets::tome::context::{OrderContext, WriteContext};
use crate::rulesets::tome::kerpow::Row;
use crate::rulesets::tome::option_key;
use crate::rulesets::tome::rolls::TargetClass;

const NOTHING: &str = "nothing";

impl Attack<'_> {
    pub(super) fn results_field(&self) -> Option<Field> {
        let row =
            |row: Row| Choice::new(row.key(), format!("Ker-Pow! {}: {}", row.number(), row.key().replace('-', " ")));
        let results = match self.defence().class {
            TargetClass::Structure if self.feature.is_none() => vec![Choice::new("breach", "Breach")],
            TargetClass::Vehicle { .. } => Row::all().map(row).collect(),
            _ => return None,
        };
        let choices = [vec![Choice::new(NOTHING, "No harm")], results].concat();
        let picked = self.act.choice(option_key::OUTCOME).unwrap_or(NOTHING.into());
        Some(Field::new(option_key::OUTCOME, "Result", Input::Choice(choices), picked))
    }
}

pub(super) fn perform(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let Ok(attack) = Attack::plan(act) else { return Ok(()) };
    let Some(field) = attack.results_field().filter(|field| field.value != NOTHING) else { return Ok(()) };
    field.check(&field.value).map_err(Pause::impossible)?;
    match (attack.victim, attack.target, Row::all().find(|row| row.key() == field.value)) {
        (Some(victim), ..) if !play.is_alive(victim.id) => Ok(()),
        (Some(vehicle), _, Some(row)) => play.befall(vehicle.id, row, attack.hit.by),
        (Some(building), ..) => play.breach_building(building, &attack.hit),
        (None, Target::Terrain(id), _) => play.breach_terrain(id, attack.span.to, attack.hit.by, false),
        (None, ..) => Ok(()),
    }
}
