//! Critical hits, which are rolled for after the fire phase.

use super::Legowars;
use super::attack::set_state;
use super::marks::{NO_POWER, NO_STEERING, TURN_RECORD};
use super::profile::WeaponState;
use super::stats::Class;
use crate::kit::{Pausable, Resolver, Roller};
use crate::model::{Dice, Kind, Piece, Roll, Verdict};

/// The damage in one turn that risks a critical hit, and that each further +1 takes.
const STEP: i32 = 10;

/// The groups of weapons in the order that they are lost, with their name and what becomes of them.
const WEAPONS: [(&[Class], &str, WeaponState); 3] = [
    (&[Class::Missile, Class::Bomb], "missiles and bombs", WeaponState::Spent),
    (&[Class::Ballistic], "ballistics", WeaponState::Wrecked),
    (&[Class::Laser], "lasers", WeaponState::Wrecked),
];

impl Legowars {
    /// The least roll that is critical for a vehicle after this turn's damage; none if it need not roll.
    pub(super) fn critical_on(&self, vehicle: &Piece) -> Option<i32> {
        let steps =
            Some(vehicle.marks.get(&TURN_RECORD).taken / STEP).filter(|&steps| steps > 0 && vehicle.is_alive())?;
        Some(if steps >= 3 && !self.switches.critical_by_formula { 1 } else { (6 - steps).max(1) })
    }

    pub(super) fn roll_criticals(&self, resolver: &mut Resolver<'_>) -> Pausable {
        for vehicle in resolver.game.clone().pieces() {
            let Some(needed) = self.critical_on(vehicle) else { continue };
            let roll = || Roll::new("a critical hit", Some(vehicle.id)).needing(needed);
            if needed == 1 || resolver.roll(Dice::new(1, 6), &roll)?.total >= needed {
                self.cripple(resolver, vehicle);
            } else {
                resolver.say(format!("{} escapes a critical hit.", vehicle.id));
            }
        }
        Ok(())
    }

    fn cripple(&self, resolver: &mut Resolver<'_>, vehicle: &Piece) {
        let profile = self.profile(&vehicle.design);
        let group = WEAPONS.into_iter().find_map(|(classes, name, state)| {
            let working =
                profile.weapons().filter(|weapon| classes.contains(&weapon.stats.class) && weapon.state().is_none());
            Some((working.map(|weapon| weapon.index).collect::<Vec<_>>(), name, state))
                .filter(|group| !group.0.is_empty())
        });
        let mut falls = false;
        let lost = if let Some((weapons, name, state)) = group {
            set_state(resolver, vehicle.id, &weapons, state);
            name
        } else if self.can_steer(vehicle) {
            resolver.mark(vehicle.id, &NO_STEERING, true);
            "steering"
        } else if !vehicle.marks.get(&NO_POWER) {
            resolver.mark(vehicle.id, &NO_POWER, true);
            falls = vehicle.kind == Kind::Flyer;
            "power plant"
        } else {
            return resolver.say(format!("{} has nothing left to lose to a critical hit.", vehicle.id));
        };
        resolver.outcome(Some(vehicle.id), Verdict::Harmed, "Critical");
        resolver.say(format!("A critical hit destroys {}'s {lost}.", vehicle.id));
        if falls {
            super::damage::destroy(resolver, vehicle, None);
        }
    }
}
