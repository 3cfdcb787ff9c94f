//! A throw of dice for the pending action, however its faces come in.

use rules::{Answer, Dice, DieSource, Event, Handful, Need, Roll, SeededDice, ThrownDie};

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
        let wanted = Handful::sides(rolls).len();
        if given.len() > wanted {
            return Err(Error::Invalid(format!("that is too many dice; give {wanted}")));
        }
        let (faces, dice) = complete(rolls, &given, self.ledger.dice.cup(0));
        declaration.add_throw(faces.clone(), dice.clone());
        let progress = self.progress(&declaration)?;
        self.log(Record::Thrown { faces, dice });
        self.advance(declaration, progress)
    }

    /// Rolls for the players until the action ends or has a question, in one pass however many throws that takes.
    pub(super) fn throw_on(&mut self) -> Result<(), Error> {
        let (mut declaration, mut throws) = (self.open_declaration()?, Vec::new());
        let progress = self.progress_asking(&declaration, |need| {
            let Need::Rolls(rolls) = need else { return None };
            let (faces, dice) = complete(rolls, &[], self.ledger.dice.cup(throws.len()));
            throws.push((faces.clone(), dice));
            Some(Answer::Faces(faces))
        })?;
        for (faces, dice) in throws {
            declaration.add_throw(faces.clone(), dice.clone());
            self.log(Record::Thrown { faces, dice });
        }
        self.advance(declaration, progress)
    }

    /// The dice that a volley may have thrown ahead, for all its shots at once.
    pub(super) fn volleys_dice(&self, declaration: &Declaration) -> Vec<Die> {
        let throws = match declaration.action.orders.len() {
            ..2 => return Vec::new(),
            _ if declaration.action.by_handfuls => declaration.answers.len(),
            _ => 1,
        };
        let (mut dice, mut answers) = (Vec::new(), declaration.answers.iter().take(throws));
        let note = |need: &Need| {
            let answer = answers.next()?;
            if let (Need::Rolls(rolls), Answer::Faces(faces)) = (need, answer) {
                dice.extend(Die::all(rolls, faces));
            }
            Some(answer.clone())
        };
        let unanswered = Declaration { answers: Vec::new(), ..declaration.clone() };
        if self.progress_asking(&unanswered, note).is_ok() { dice } else { Vec::new() }
    }
}

/// The faces for `rolls` and the dice that show them: those that are `given`, and the rest from `cup`.
fn complete(rolls: &[Roll], given: &[Option<ThrownDie>], mut cup: SeededDice) -> (Vec<u16>, Vec<ThrownDie>) {
    let die = |(index, sides): (usize, i32)| {
        let rolled = || ThrownDie::new(cup.roll(&Dice::new(1, sides.unsigned_abs() as u16))[0], DieSource::Program);
        given.get(index).copied().flatten().unwrap_or_else(rolled)
    };
    let dice: Vec<ThrownDie> = Handful::sides(rolls).into_iter().enumerate().map(die).collect();
    (Handful::deal(rolls, &dice.iter().map(|die| die.face).collect::<Vec<_>>(), &mut cup), dice)
}
