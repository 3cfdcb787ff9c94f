//! The dice and answers that are typed after an order.

use std::collections::VecDeque;

use text::{Key, unknown};

use super::names;
use super::quantities::Spots;
use super::words::Words;
use crate::model::{Answer, Form, Game, Measure, Need, Question, Roll};

/// Die faces in the order that they are rolled, and answers in the order that they are asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replies {
    pub(super) faces: VecDeque<u16>,
    pub(super) answers: VecDeque<String>,
    /// The last question that was answered `no` by default, which may be why dice are left over.
    pub(super) declined: Option<String>,
}

impl Replies {
    /// What was typed for `need`. With none left, roll the dice or take the question's default.
    pub fn answer(&mut self, game: &Game, need: &Need) -> Result<Option<Answer>, String> {
        match need {
            Need::Rolls(_) if self.faces.is_empty() => Ok(None),
            Need::Rolls(rolls) => {
                let (wanted, left) = (rolls.iter().map(|roll| roll.dice.count()).sum(), self.faces.len());
                if left < wanted {
                    return Err(format!(
                        "{}: that takes {wanted} faces, not {left}; give one for each die",
                        Roll::instruction(rolls)
                    ));
                }
                Ok(Some(Answer::Faces(self.faces.drain(..wanted).collect())))
            }
            Need::Question(question) => {
                let typed = self.answers.pop_front().filter(|typed| Key::new(typed) != "default");
                if typed.is_none() && question.default == Answer::Choice(Key::new("no")) {
                    self.declined = Some(game.say(&question.text));
                }
                let answer = typed.map(|typed| read(game, question, &typed)).transpose();
                answer.map_err(|why| format!("{} {why}", game.say(&question.text)))
            }
        }
    }

    /// What was typed and never asked for, as a message; none if all of it was used.
    pub fn unused(&self) -> Option<String> {
        let faces = self.faces.iter().map(u16::to_string).collect::<Vec<_>>().join(" ");
        let faces = (!faces.is_empty()).then(|| match &self.declined {
            Some(question) => format!(
                "{question} That was taken as no, so the dice {faces} were not needed; add \"answer yes\" or remove them"
            ),
            None => format!("the dice {faces} were not needed; remove them"),
        });
        faces.or_else(|| Some(format!("nothing asked for the answer \"{}\"; remove it", self.answers.front()?)))
    }
}

fn read(game: &Game, question: &Question, typed: &str) -> Result<Answer, String> {
    let mut words = match &question.form {
        Form::Choice(choices) => {
            let (key, label) = (Key::new(typed.trim_matches(['(', ')'])), Key::new(typed));
            let choice = choices.iter().find(|choice| choice.key == key || Key::new(&choice.label) == label);
            let choice = choice.ok_or_else(|| unknown("answer", typed, choices.iter().map(|choice| &choice.key)))?;
            return Ok(Answer::Choice(choice.key.clone()));
        }
        Form::Words => return Ok(Answer::Words(typed.to_owned())),
        _ => Words::new(typed)?,
    };
    let answer = match &question.form {
        Form::Spot => {
            let spot = Spots::new(Measure::of(game.settings())).next(&mut words)?;
            Answer::Spot(spot.ok_or_else(|| format!("\"{typed}\" is no spot; give one like 12,8"))?.at)
        }
        Form::Pieces(_) => Answer::Pieces(names::pieces_or_nobody(&mut words, game)?),
        _ => Answer::Number(words.number().ok_or_else(|| format!("\"{typed}\" is no number; give one"))?),
    };
    if matches!(answer, Answer::Pieces(_)) && words.mark(',') {
        return Err(names::no_such(&words, game, "piece", &[]));
    }
    words.finish().map(|()| answer)
}
