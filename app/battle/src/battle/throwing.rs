//! A throw of dice for the pending action, however its faces come in.

use rules::{Answer, Dice, DieSource, Event, Handful, Need, Progress, ThrownDie};

use crate::kept_dice::Die;
use crate::record::{Declaration, Record};
use crate::{Battle, Error};

impl Battle {
    /// The face that an emblem stands for, if the players have said so in this battle.
    pub fn emblems_face(&self) -> Option<u16> {
        let open = self.ledger.open.iter().flat_map(|open| open.prelude.iter().rev());
        open.chain(self.history().rev().flat_map(|line| line.events.iter().rev())).find_map(|event| match event {
            Event::Thrown { dice } => dice.iter().find(|die| die.emblem).map(|die| die.face),
            _ => None,
        })
    }

    pub(super) fn throw(&mut self, given: Vec<Option<ThrownDie>>) -> Result<(), Error> {
        let mut declaration = self.open_declaration()?;
        let Some(Need::Rolls(rolls)) = self.pending.as_ref().and_then(|pending| pending.progress.need.as_ref()) else {
            return Err(Error::Invalid("no dice are wanted now; answer the question first".to_owned()));
        };
        let (sides, mut cup) = (Handful::sides(rolls), self.ledger.dice.cup(0));
        if given.len() > sides.len() {
            return Err(Error::Invalid(format!("that is too many dice; give {}", sides.len())));
        }
        let die = |(index, sides): (usize, &i32)| {
            let rolled = || ThrownDie::new(cup.roll(&Dice::new(1, sides.unsigned_abs() as u16))[0], DieSource::Program);
            given.get(index).copied().flatten().unwrap_or_else(rolled)
        };
        let dice: Vec<ThrownDie> = sides.iter().enumerate().map(die).collect();
        let faces = Handful::deal(rolls, &dice.iter().map(|die| die.face).collect::<Vec<_>>(), &mut cup);
        declaration.add_throw(faces.clone(), dice.clone());
        let progress = self.progress(&declaration)?;
        self.log(Record::Thrown { faces, dice });
        self.advance(declaration, progress)
    }

    /// The dice that a volley may have thrown ahead, for all its shots at once.
    pub(super) fn volleys_dice(&self, declaration: &Declaration) -> Vec<Die> {
        let throws = match declaration.action.orders.len() {
            ..2 => 0,
            _ if declaration.action.by_handfuls => declaration.answers.len(),
            _ => 1,
        };
        let dice = |(index, answer): (usize, &Answer)| {
            let before = Declaration { answers: declaration.answers[..index].to_vec(), ..declaration.clone() };
            match (answer, self.progress(&before)) {
                (Answer::Faces(faces), Ok(Progress { need: Some(Need::Rolls(rolls)), .. })) => Die::all(&rolls, faces),
                _ => Vec::new(),
            }
        };
        declaration.answers.iter().enumerate().take(throws).flat_map(dice).collect()
    }
}
