//! The dice and answers that an order has had, to be dealt to it when it is settled again.

use rules::{Answer, Dice, Event, Need, Phrase, PieceId, Question, Roll, SeededDice};
use serde::{Deserialize, Serialize};

/// One die that has been rolled, and what for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Die {
    purpose: String,
    piece: Option<PieceId>,
    sides: u32,
    face: u16,
}

impl Die {
    /// The dice of `rolls`, which showed `faces`.
    pub(crate) fn all(rolls: &[Roll], faces: &[u16]) -> Vec<Self> {
        let dice = rolls.iter().flat_map(|roll| roll.dice.each().map(move |sides| (roll, sides)));
        dice.zip(faces).map(|((roll, sides), &face)| Self::of(roll, sides, face)).collect()
    }

    fn of(roll: &Roll, sides: i32, face: u16) -> Self {
        Self { purpose: roll.purpose.clone(), piece: roll.piece, sides: sides.unsigned_abs(), face }
    }

    fn shown_in(events: &[Event]) -> Vec<Self> {
        let dice = |event: &Event| match event {
            Event::Rolled { roll, faces, .. } => roll
                .dice
                .each_of(faces)
                .into_iter()
                .zip(faces)
                .map(|(sides, &face)| Self::of(roll, sides, face))
                .collect(),
            _ => Vec::new(),
        };
        events.iter().flat_map(dice).collect()
    }

    /// Those of `dice` that `events` make no use of, such as a volley's dice for a shot at the fallen.
    pub(crate) fn unused(mut dice: Vec<Self>, events: &[Event]) -> Vec<Self> {
        for shown in Self::shown_in(events) {
            if let Some(index) = dice.iter().position(|die| *die == shown) {
                dice.remove(index);
            }
        }
        dice
    }
}

/// Deals an order its own dice, each for the purpose that it was rolled for, and its own answers.
pub(crate) struct KeptDice {
    /// Every die that the order has had; those before `dealt` have been dealt.
    dice: Vec<Die>,
    dealt: usize,
    answers: Vec<(String, Phrase, Answer)>,
    /// Rolls the dice that the order had no need of until now.
    cup: SeededDice,
    pub(crate) newly_rolled: usize,
}

impl KeptDice {
    /// The dice and answers in `events`, and the `spare` dice beside them.
    pub(crate) fn new(events: &[Event], spare: &[Die], cup: SeededDice) -> Self {
        let answer = |event: &Event| match event {
            Event::Answered { rule, question, answer } => Some((rule.clone(), question.clone(), answer.clone())),
            _ => None,
        };
        let dice = [Die::shown_in(events).as_slice(), spare].concat();
        Self { dice, dealt: 0, answers: events.iter().filter_map(answer).collect(), cup, newly_rolled: 0 }
    }

    pub(crate) fn answer(&mut self, need: &Need) -> Answer {
        match need {
            Need::Rolls(rolls) => Answer::Faces(rolls.iter().flat_map(|roll| self.deal(roll)).collect()),
            Need::Question(question) => self.recall(question).unwrap_or_else(|| question.default.clone()),
        }
    }

    /// The dice that `events` make no use of. They are kept in case a later amendment needs them.
    pub(crate) fn spare(self, events: &[Event]) -> Vec<Die> {
        Die::unused(self.dice, events)
    }

    fn deal(&mut self, roll: &Roll) -> Vec<u16> {
        roll.dice.each().map(|sides| self.deal_one(roll, sides.unsigned_abs())).collect()
    }

    fn deal_one(&mut self, roll: &Roll, sides: u32) -> u16 {
        let fits = |die: &Die| die.purpose == roll.purpose && die.piece == roll.piece && die.sides == sides;
        let die = match self.dice[self.dealt..].iter().position(fits) {
            Some(index) => self.dice.remove(self.dealt + index),
            None => {
                self.newly_rolled += 1;
                let face = self.cup.roll(&Dice::new(1, sides as u16))[0];
                Die { purpose: roll.purpose.clone(), piece: roll.piece, sides, face }
            }
        };
        let face = die.face;
        self.dice.insert(self.dealt, die);
        self.dealt += 1;
        face
    }

    /// What the players said to this very question, or else to one of the same rule, if it still answers it.
    fn recall(&mut self, question: &Question) -> Option<Answer> {
        let fits = |(rule, _, answer): &(String, Phrase, Answer)| *rule == question.rule && question.accepts(answer);
        let same = self.answers.iter().position(|kept| fits(kept) && kept.1 == question.text);
        let index = same.or_else(|| self.answers.iter().position(fits))?;
        Some(self.answers.remove(index).2)
    }
}
