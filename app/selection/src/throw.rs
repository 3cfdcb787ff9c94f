//! The throw in hand: the dice that have been typed or read for it, until it has them all.
//!
//! It has a place for each die that is wanted, handful by handful. A die that is read takes the first place for a d6 that
//! is open when it comes, and typed faces fill the other places in order.

use std::time::Duration;

use battle::{Command, SeenDie};
use rules::{DieSource, Handful, Need, ThrownDie};

use crate::{Effect, PlayState, orders, typed_dice};

/// Sure dice are on show for this long, for anyone to object, before play goes on.
const MOMENT: Duration = Duration::from_millis(2500);

#[derive(Default)]
pub(crate) struct Throw {
    /// Tells the camera one throw from the next.
    number: u64,
    pub(crate) read: Vec<ReadDie>,
    /// When to go on by itself, if dice have just come. It is zero until the screen's clock is known.
    due: Option<Duration>,
}

/// A die from a picture.
#[derive(Clone, Copy)]
pub(crate) struct ReadDie {
    pub(crate) seen: SeenDie,
    source: DieSource,
    /// The face that the players have given it,
    said: Option<u16>,
    /// or whether they have said that it is not of this throw.
    pub(crate) is_dropped: bool,
    /// It has none if it is one too many.
    pub(crate) place: Option<usize>,
}

impl Throw {
    /// Forgets its dice, and has the camera look afresh.
    pub(crate) fn clear(&mut self) {
        *self = Self { number: self.number + 1, ..Self::default() };
    }

    /// Takes in dice that have been read.
    pub(crate) fn add(&mut self, dice: &[SeenDie], source: DieSource) {
        self.read.extend(dice.iter().map(|&seen| ReadDie { seen, source, said: None, is_dropped: false, place: None }));
        self.due = if dice.is_empty() { self.due } else { Some(Duration::ZERO) };
    }

    /// Goes on only when the players say so.
    pub(crate) fn wait(&mut self) {
        self.due = None;
    }

    /// Those that the players have not dropped.
    pub(crate) fn kept(&self) -> impl Iterator<Item = &ReadDie> + Clone {
        self.read.iter().filter(|die| !die.is_dropped)
    }
}

impl PlayState {
    /// The number of the throw whose dice the camera is to look for, if any.
    pub fn wanted_throw(&self) -> Option<u64> {
        (!self.options.ignore_dice && self.wants_pips()).then_some(self.throw.number)
    }

    /// Whether a roll is wanted that has dice which can be read from a picture.
    pub fn wants_pips(&self) -> bool {
        self.sides().iter().any(|sides| sides.abs() == 6)
    }

    /// Whether it will go on by itself in a moment, and so needs [updating](Self::update) though nothing happens.
    pub fn is_about_to_go_on(&self) -> bool {
        self.throw.due.is_some()
    }

    /// The sides of the die that each place wants.
    pub(crate) fn sides(&self) -> Vec<i32> {
        if let Some(Need::Rolls(rolls)) = self.need() { Handful::sides(rolls) } else { Vec::new() }
    }

    /// The places that no die from a picture has, with their sides.
    pub(crate) fn places_to_type(&self) -> Vec<(usize, i32)> {
        let is_open = |&(place, _): &(usize, i32)| self.throw.kept().all(|die| die.place != Some(place));
        self.sides().into_iter().enumerate().filter(is_open).collect()
    }

    /// The sides that those want.
    pub(crate) fn sides_to_type(&self) -> Vec<i32> {
        self.places_to_type().into_iter().map(|(_, sides)| sides).collect()
    }

    /// The faces that have been typed for the first of them.
    pub(crate) fn typed_faces(&self) -> Result<Vec<u16>, String> {
        typed_dice::read(self.drafts.faces.as_deref().unwrap_or_default(), &self.sides_to_type())
    }

    /// The face that a die is taken to show, which an emblem may not have yet, and whether it counts beyond question.
    pub(crate) fn face_of(&self, die: &ReadDie) -> (Option<u16>, bool) {
        let emblem = || {
            let told = self.throw.kept().filter(|other| other.seen.pips.is_none()).find_map(|other| other.said);
            told.filter(|face| matches!(face, 1 | 6)).or_else(|| self.battle.emblems_face())
        };
        let face = die.said.or(die.seen.pips).or_else(emblem);
        (face, die.place.is_some() && (die.said.is_some() || (die.seen.is_sure && face.is_some())))
    }

    /// What each place has so far, unless the typing cannot be read.
    fn thrown(&self) -> Option<Vec<Option<ThrownDie>>> {
        let mut dice = vec![None; self.sides().len()];
        for ((place, _), face) in self.places_to_type().into_iter().zip(self.typed_faces().ok()?) {
            dice[place] = Some(ThrownDie::new(face, DieSource::Player));
        }
        for die in self.throw.kept() {
            if let Some((slot, face)) = die.place.and_then(|place| dice.get_mut(place)).zip(self.face_of(die).0) {
                let is_corrected = die.seen.pips.is_some_and(|pips| pips != face);
                let (source, emblem) =
                    (if is_corrected { DieSource::Player } else { die.source }, die.seen.pips.is_none());
                *slot = Some(ThrownDie { face, source, at: die.seen.at, emblem: emblem && matches!(face, 1 | 6) });
            }
        }
        Some(dice)
    }

    /// The same, if any place has a die.
    pub(crate) fn begun(&self) -> Option<Vec<Option<ThrownDie>>> {
        self.thrown().filter(|dice| dice.iter().any(Option::is_some))
    }

    pub(crate) fn has_all_dice(&self) -> bool {
        self.thrown().is_some_and(|dice| !dice.is_empty() && dice.iter().all(Option::is_some))
    }

    /// Whether it has all its dice, no more, and none in doubt.
    pub(crate) fn is_throw_settled(&self) -> bool {
        self.has_all_dice() && self.throw.kept().all(|die| self.face_of(die).1)
    }
}

/// Takes in the dice that the camera has read by `now`, and goes on if it is time. Says whether anything has changed.
pub(crate) fn follow_camera(play: &mut PlayState, now: Duration) -> bool {
    let had = play.throw.read.iter().filter(|die| die.source == DieSource::Camera).count();
    let (number, seen) = &play.camera.dice;
    let new = seen.get(had..).filter(|_| *number == Some(play.throw.number)).unwrap_or_default();
    let has_landed = !new.is_empty();
    play.throw.add(new, DieSource::Camera);
    match play.throw.due {
        Some(Duration::ZERO) => {
            place_dice(play);
            play.throw.due = play.is_throw_settled().then_some(now + MOMENT);
            // The video shows the dice as they lie in this picture.
            play.effects.extend((has_landed && play.has_all_dice()).then_some(Effect::KeepStill));
        }
        Some(due) if now >= due => {
            play.throw.due = None;
            if play.is_throw_settled() {
                send(play);
            }
        }
        _ => return false,
    }
    true
}

/// Gives a place to each die from a picture that has none that fits, or forgets them all if no dice are wanted.
pub(crate) fn place_dice(play: &mut PlayState) {
    let sides = play.sides();
    if sides.is_empty() {
        return play.throw.clear();
    }
    let is_for_pips = |place: &usize| sides.get(*place).is_some_and(|sides| sides.abs() == 6);
    play.throw.read.iter_mut().for_each(|die| die.place = die.place.filter(is_for_pips));
    let typed = play.typed_faces().map_or(0, |faces| faces.len());
    let mut open = play.places_to_type().into_iter().skip(typed).map(|(place, _)| place).filter(is_for_pips);
    for die in play.throw.read.iter_mut().filter(|die| !die.is_dropped && die.place.is_none()) {
        die.place = open.next();
    }
}

/// Gives a die that was read another face, or with none drops it. Play goes on if that settles the throw.
pub(crate) fn correct(play: &mut PlayState, index: usize, face: Option<u16>) {
    if let Some(die) = play.throw.read.get_mut(index) {
        (die.said, die.is_dropped) = (face, face.is_none());
    }
    place_dice(play);
    if play.is_throw_settled() {
        send(play);
    }
}

/// Adds a face to those typed, and sends the throw if it is the last.
pub(crate) fn add_face(play: &mut PlayState, face: u16) {
    if let Ok(faces) = play.typed_faces() {
        play.drafts.faces = Some(faces.iter().chain([&face]).map(|face| format!("{face} ")).collect());
        if play.is_throw_settled() {
            send(play);
        }
    }
}

/// Sends the throw, if it has all its dice.
pub(crate) fn send(play: &mut PlayState) {
    if let Some(dice) = play.thrown().filter(|_| play.has_all_dice()) {
        orders::give_dice(play, Command::Throw(dice));
    }
}

/// Leaves the rest of this throw, and all that follow, to the program.
pub(crate) fn roll_the_rest(play: &mut PlayState) {
    let given = play.begun().map(Command::Throw);
    let command = given.map_or(Command::RollForMe, |given| Command::All(vec![given, Command::RollForMe]));
    orders::give_dice(play, command);
}
