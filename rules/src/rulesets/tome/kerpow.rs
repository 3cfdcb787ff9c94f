//! The Ker-Pow! table: what befalls a vehicle whose armor is beaten, and for how long.

use serde::{Deserialize, Serialize};
use tabletop::{Inches, Point};
use text::Key;

use super::blast::Blast;
use super::context::{ReadContext, WriteContext, heading, stories};
use super::harm::{Cause, Hit};
use super::marks::{EMERGENCY, LOST_WEAPONS, TROUBLES, VENDETTA};
use super::profile::Cabin;
use crate::kit::{Pausable, Roller};
use crate::model::{
    Answer, Choice, Condition, Dice, Form, Guide, Kind, Piece, PieceId, Placement, Question, Role, Roll, SideId,
    Verdict,
};

/// From this margin on, every face but a natural 1 gives the last row.
pub(super) const DECISIVE_MARGIN: i32 = 18;

/// T-14.2: the results on the table, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Row {
    Inspired,
    Smoking,
    Ranting,
    Bruised,
    Lost,
    WeaponOffDefender,
    WeaponOffAttacker,
    PitStop,
    Vendetta,
    SteeringGone,
    HalfSpeed,
    StuckInReverse,
    Drunk,
    DriveGone,
    EngineGone,
    Disarmed,
    CrewKilled,
    Flipped,
    Exploded,
}

/// The natural 1, and then rows 3 to 20: each with its key and what players are told.
const ROWS: [(Row, &str, &str); 19] = [
    (Row::Inspired, "inspired", "is unharmed, and its driver gains a Stupendous Feat every turn"),
    (Row::Smoking, "smoking", "pours smoke; attacks on it are at -2"),
    (Row::Ranting, "ranting", "goes straight ahead at full speed next turn"),
    (Row::Bruised, "bruised", "has a bruised driver, at Skill -1"),
    (Row::Lost, "lost", "is lost, and neither moves nor fires for a turn"),
    (Row::WeaponOffDefender, "weapon-off-defender", "loses a weapon of its owner's choice"),
    (Row::WeaponOffAttacker, "weapon-off-attacker", "loses a weapon of the attacker's choice"),
    (Row::PitStop, "pit-stop", "must stop at a tree within 6 in, and its driver then spends a turn outside"),
    (Row::Vendetta, "vendetta", "must do all it can to destroy its attacker"),
    (Row::SteeringGone, "steering-gone", "runs straight at full speed from now on, the players steering by turns"),
    (Row::HalfSpeed, "half-speed", "is down to half speed"),
    (Row::StuckInReverse, "stuck-in-reverse", "only goes backwards, at half speed"),
    (Row::Drunk, "drunk", "has a drunk driver, at Skill -1d6"),
    (Row::DriveGone, "drive-gone", "loses its drive and cannot move"),
    (Row::EngineGone, "engine-gone", "loses its engine and cannot move"),
    (Row::Disarmed, "disarmed", "loses every weapon"),
    (Row::CrewKilled, "crew-killed", "is intact, but everyone aboard dies"),
    (Row::Flipped, "flipped", "flips over and kills its driver"),
    (Row::Exploded, "exploded", "explodes"),
];

impl Row {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        ROWS.into_iter().map(|(row, ..)| row)
    }

    pub(super) fn number(self) -> i32 {
        if self == Self::Inspired { 1 } else { self as i32 + 2 }
    }

    pub(super) fn key(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// What it does, reading on from the vehicle's name.
    pub(super) fn effect(self) -> &'static str {
        ROWS[self as usize].2
    }

    pub(super) fn label(self) -> String {
        match self {
            Self::WeaponOffDefender | Self::WeaponOffAttacker => "weapon off".to_owned(),
            _ => self.key().replace('-', " "),
        }
    }

    pub(super) fn destroys(self, airborne: bool) -> bool {
        self == Self::Exploded || (self == Self::Flipped && airborne)
    }
}

/// A result in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Trouble {
    pub(super) row: Row,
    /// The round of the owner's first turn under it.
    pub(super) from: u32,
}

impl Trouble {
    /// The round of the owner's last turn under it; none if it lasts all game (T-14.4).
    fn until(self) -> Option<u32> {
        match self.row {
            Row::Ranting | Row::Lost => Some(self.from),
            Row::PitStop => Some(self.from + 1),
            _ => None,
        }
    }
}

pub(super) fn trouble(piece: &Piece, row: Row) -> Option<Trouble> {
    piece.marks.get(&TROUBLES).into_iter().find(|trouble| trouble.row == row)
}

pub(super) fn suffers(piece: &Piece, row: Row) -> bool {
    trouble(piece, row).is_some()
}

/// T-14.1: a d20, plus the margin by which the armor was beaten, picks the row.
pub(super) fn roll(roller: &mut dyn Roller, margin: i32, who: Option<PieceId>) -> Pausable<Row> {
    let margin = margin.clamp(1, 1000);
    let rolled = roller.roll(Dice::new(1, 20) + margin, &|| Roll::new("Ker-Pow!", who))?;
    Ok(if rolled.all_ones { Row::Inspired } else { ROWS[(rolled.total.clamp(3, 20) - 2) as usize].0 })
}

impl ReadContext<'_> {
    /// Whether a result has come into force, which it does in the owner's next turn.
    pub(super) fn is_under(self, vehicle: &Piece, row: Row) -> bool {
        trouble(vehicle, row).is_some_and(|trouble| trouble.from <= self.game.turn().round)
    }

    /// Who steers a vehicle with no steering this turn: the opponent first, and then turn about.
    pub(super) fn owner_steers(self, vehicle: &Piece) -> Option<bool> {
        Some(self.game.turn().round.saturating_sub(trouble(vehicle, Row::SteeringGone)?.from) % 2 == 1)
    }
}

impl WriteContext<'_, '_> {
    pub(super) fn ker_pow(&mut self, id: PieceId, margin: i32, by: Option<PieceId>) -> Pausable {
        let row = roll(self.roller(), margin, by)?;
        self.befall(id, row, by)
    }

    pub(super) fn befall(&mut self, id: PieceId, row: Row, by: Option<PieceId>) -> Pausable {
        let vehicle = self.piece(id)?;
        let (driver, airborne) = (self.view().driver(&vehicle).map(|it| it.id), self.view().is_airborne(&vehicle));
        let verdict = if row == Row::Inspired { Verdict::Unharmed } else { Verdict::Harmed };
        self.outcome(Some(id), verdict, format!("Ker-Pow! {}", Key::new(&row.label()).title()));
        let effect = if row == Row::Flipped && airborne { "dives into the ground" } else { row.effect() };
        self.say(format!("Ker-Pow! {id} {effect}."));
        let attacker = by.and_then(|by| self.game.piece(by)?.side);
        match row {
            Row::Inspired | Row::Bruised | Row::Drunk => {
                driver.into_iter().for_each(|driver| self.afflict(driver, row))
            }
            Row::WeaponOffDefender => self.knock_weapon_off(&vehicle, row, vehicle.side, by)?,
            Row::WeaponOffAttacker => self.knock_weapon_off(&vehicle, row, attacker, by)?,
            Row::Disarmed => {
                let slots: Vec<usize> = self.rules.profile(&vehicle).arms().filter_map(|arm| arm.slot).collect();
                slots.into_iter().rev().for_each(|slot| self.lose_weapon(id, slot, row));
            }
            Row::CrewKilled => self.crew_of(id).into_iter().for_each(|crew| self.kill(crew, by)),
            Row::Flipped if airborne => self.crash(id, by)?,
            Row::Flipped => self.flip(&vehicle, driver, by, attacker)?,
            Row::Exploded => self.blow_up(id, by)?,
            _ => self.disable(&vehicle, row, airborne, by),
        }
        Ok(())
    }

    fn disable(&mut self, vehicle: &Piece, row: Row, airborne: bool, by: Option<PieceId>) {
        self.afflict(vehicle.id, row);
        if row == Row::Vendetta && vehicle.marks.get(&VENDETTA).is_none() {
            self.mark(vehicle.id, &VENDETTA, by);
        }
        let stalls = row == Row::StuckInReverse && self.rules.profile(vehicle).unit.runway > 0.0;
        if airborne && (stalls || matches!(row, Row::DriveGone | Row::EngineGone)) {
            let next = self.view().next_round_of(vehicle.side);
            self.amend(vehicle.id, &EMERGENCY, |due| *due = due.or(Some(next)));
            self.say(format!("{} has one turn to make an emergency landing.", vehicle.id));
        }
    }

    /// T-14.4: a row that is in force already does not stack.
    fn afflict(&mut self, id: PieceId, row: Row) {
        let from = self.view().next_round_of(self.game.piece(id).and_then(|piece| piece.side));
        self.amend(id, &TROUBLES, |troubles| {
            if troubles.iter().all(|trouble| trouble.row != row) {
                troubles.push(Trouble { row, from });
            }
        });
    }

    pub(super) fn cure(&mut self, id: PieceId, row: Row) {
        self.amend(id, &TROUBLES, |troubles| troubles.retain(|trouble| trouble.row != row));
    }

    /// Ends the results that lasted until this turn of `side`'s.
    pub(super) fn expire_troubles(&mut self, side: SideId) {
        let game = self.game.clone();
        let is_left = |trouble: &Trouble| trouble.until().is_none_or(|until| until > game.turn().round);
        for piece in game.pieces().filter(|piece| piece.side.is_none_or(|owner| owner == side)) {
            self.amend(piece.id, &TROUBLES, |troubles| troubles.retain(is_left));
        }
    }

    fn lose_weapon(&mut self, id: PieceId, slot: usize, row: Row) {
        if let Some(weapon) = self.take_item(id, slot) {
            self.amend(id, &LOST_WEAPONS, |lost| lost.push((row, weapon)));
        }
    }

    /// Rows 7 and 8, with T-14.5.
    fn knock_weapon_off(
        &mut self,
        vehicle: &Piece,
        row: Row,
        chooser: Option<SideId>,
        by: Option<PieceId>,
    ) -> Pausable {
        let mut arms: Vec<_> = self.rules.profile(vehicle).arms().collect();
        // Each side's default is the weapon that it would most likely pick.
        let sign = if row == Row::WeaponOffDefender { 1.0 } else { -1.0 };
        arms.sort_by(|a, b| (sign * a.weapon.cost).total_cmp(&(sign * b.weapon.cost)).then(a.key.cmp(b.key)));
        arms.dedup_by_key(|arm| arm.key);
        let choices = arms.iter().map(|arm| Choice::new(arm.key, arm.name())).collect();
        let picked = self.pick("T-14.2", chooser, format!("Which weapon falls off {}?", vehicle.id), choices)?;
        let Some((arm, slot)) = arms.get(picked).and_then(|arm| Some((arm, arm.slot?))) else { return Ok(()) };
        self.lose_weapon(vehicle.id, slot, row);
        self.say(format!("The {} falls off.", arm.weapon.name));
        let steadiness = || Roll::new("the fallen weapon to hold", Some(vehicle.id)).needing(2);
        if arm.weapon.family.explodes() && self.roller().roll(Dice::new(1, 6), &steadiness)?.total == 1 {
            self.say("It goes off.");
            let spot = self.view().beside(vehicle, 0);
            self.pending.extend(spot.map(|spot| Blast::new(spot.pose.at, arm.damage, by)));
        }
        Ok(())
    }

    fn crew_of(&self, vehicle: PieceId) -> Vec<PieceId> {
        self.view().crew(vehicle).map(|crew| crew.id).collect()
    }

    /// Those who jump clear of a wreck do so; the rest of the crew is returned.
    fn bail_out(&mut self, vehicle: &Piece) -> Vec<PieceId> {
        let view = self.view();
        let is_acrobat = |crew: &&Piece| view.rules.edition.is_acrobat(view.profile(crew));
        let acrobats: Vec<PieceId> = view.crew(vehicle.id).filter(is_acrobat).map(|crew| crew.id).collect();
        for (place, &acrobat) in acrobats.iter().enumerate() {
            let spot = self.view().beside(vehicle, place);
            self.set_down(acrobat, spot);
            self.say(format!("{acrobat} jumps clear."));
        }
        self.crew_of(vehicle.id)
    }

    /// Row 19 on the ground.
    fn flip(
        &mut self,
        vehicle: &Piece,
        driver: Option<PieceId>,
        by: Option<PieceId>,
        chooser: Option<SideId>,
    ) -> Pausable {
        let profile = self.rules.profile(vehicle);
        let is_thrown = |crew: &PieceId| profile.cabin() == Cabin::Open && Some(*crew) != driver;
        let (thrown, crushed): (Vec<_>, Vec<_>) = self.bail_out(vehicle).into_iter().partition(is_thrown);
        self.pose(vehicle.id, Condition::Down);
        crushed.into_iter().for_each(|crew| self.kill(crew, by));
        if thrown.is_empty() {
            return Ok(());
        }
        let Some(at) = vehicle.at() else { return Ok(()) };
        let (far, text) = (profile.speed(), format!("Which way is the crew of {} thrown?", vehicle.id));
        let inwards = at.heading_to(self.game.settings().table.centre());
        let question = Question::new("T-14.4", text, Form::Spot, Answer::Spot(at.stepped(inwards, far)));
        let guides = vec![Guide::ring(Role::Zone, at, far, "they land here")];
        let Answer::Spot(spot) = self.ask(Question { side: chooser, guides, ..question })? else { return Ok(()) };
        for crew in thrown {
            // They fly from the roof, and so clear whatever is no taller.
            let roof = at.at_height(at.z + profile.height());
            let (end, _) = self.view().thrown(&self.piece(crew)?, roof, at.heading_to(spot), far);
            let landing = self.view().space().surface(end, None);
            self.set_down(crew, Some(Placement::exact(landing, heading(vehicle))));
            self.pose(crew, Condition::Down);
        }
        Ok(())
    }

    /// A flyer comes down on the spot below it and explodes there.
    pub(super) fn crash(&mut self, id: PieceId, by: Option<PieceId>) -> Pausable {
        self.wreck(id, by, true)
    }

    /// T-14.3: the vehicle is destroyed, in a blast that rolls its own armor as damage.
    pub(super) fn blow_up(&mut self, id: PieceId, by: Option<PieceId>) -> Pausable {
        self.wreck(id, by, false)
    }

    fn wreck(&mut self, id: PieceId, by: Option<PieceId>, dives: bool) -> Pausable {
        let Some(vehicle) = self.game.piece(id).filter(|vehicle| vehicle.is_alive()).cloned() else { return Ok(()) };
        let (aboard, damage) = (self.crew_of(id), self.rules.profile(&vehicle).base_armor());
        let centre = if dives { self.ground_below(&vehicle) } else { self.view().position(&vehicle) };
        self.pull_apart(&vehicle, damage, by)?;
        self.pending.extend(centre.map(|centre| Blast { spared: aboard, ..Blast::new(centre, damage, by) }));
        Ok(())
    }

    fn ground_below(&self, vehicle: &Piece) -> Option<Point> {
        if self.view().is_airborne(vehicle) { self.view().beneath(vehicle) } else { self.view().position(vehicle) }
    }

    /// Destroys `vehicle`, which is given as it was before. Its crew test against `damage`, and lie beside the wreck.
    pub(super) fn pull_apart(&mut self, vehicle: &Piece, damage: Dice, by: Option<PieceId>) -> Pausable {
        let (id, aloft, ground) = (vehicle.id, self.view().position(vehicle), self.ground_below(vehicle));
        let crew = self.bail_out(vehicle);
        self.kill(id, by);
        self.say_aside(format!("Pull {id} apart: half its pieces leave play, and the rest lie as debris."));
        let (Some(aloft), Some(ground)) = (aloft, ground) else { return Ok(()) };
        if vehicle.kind == Kind::Flyer {
            self.set_down(id, Some(Placement::exact(ground, heading(vehicle))));
        }
        let wreck = self.piece(id)?;
        for (place, &crew) in crew.iter().enumerate() {
            self.harm(crew, &Hit::new(damage, Cause::Impact, None, by))?;
            self.fall(crew, stories(aloft.z - ground.z), None, by)?;
            let spot = self.view().beside(&wreck, place + 1);
            self.set_down(crew, spot);
            self.pose(crew, Condition::Down);
        }
        Ok(())
    }
}

/// How far a vehicle on its way to a pit stop may drive.
pub(super) const TO_THE_TREE: Inches = Inches(6.0);
