//! What a procedure pauses for, and the answers that let it go on.

use std::ops::Add;

use serde::{Deserialize, Serialize};
use tabletop::Point;
use text::Key;

use crate::model::{Choice, Dice, Guide, Phrase, PieceId, SeededDice, SideId};

/// A named part of a roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    /// Why it applies: `cover`.
    pub reason: String,
    /// What it adds.
    pub value: Dice,
    /// The key of the card's field that switches it, if one does. A roll that has been made and logged keeps none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub option: Option<Key>,
}

/// Dice that a rule asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Roll {
    /// What they decide: `to hit`, `damage`, `armor`.
    pub purpose: String,
    /// Whose roll it is.
    pub piece: Option<PieceId>,
    /// The whole expression, modifiers included.
    pub dice: Dice,
    /// The modifiers that `dice` includes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<Modifier>,
    /// The least total that succeeds, where that is known before rolling.
    pub need: Option<i32>,
    /// The least that does harm, for damage. It allows for all ones, which `need` does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harms_from: Option<i32>,
    /// Whom it is against, for damage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub victim: Option<PieceId>,
    /// Whether these are only the bonus dice of a roll.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_bonus: bool,
}

impl Roll {
    /// A roll for `purpose`. Its dice are filled in when it is made.
    pub(crate) fn new(purpose: impl Into<String>, piece: Option<PieceId>) -> Self {
        Self { purpose: purpose.into(), piece, ..Self::default() }
    }

    pub(crate) fn needing(self, total: i32) -> Self {
        Self { need: Some(total), ..self }
    }

    pub(crate) fn modified(self, modifiers: Vec<Modifier>) -> Self {
        Self { modifiers, ..self }
    }

    /// The target number: what the dice themselves must come to, with every modifier allowed for.
    pub fn target(&self) -> Option<i32> {
        Some(self.harms_from.or(self.need)?.max(self.dice.lowest()) - self.dice.constant())
    }

    /// Whether a `total` with the modifiers reaches that.
    pub fn succeeds(&self, total: i32) -> Option<bool> {
        Some(total - self.dice.constant() >= self.target()?)
    }

    /// Its purpose, to follow a verb: `to hit`, `for damage`.
    pub fn what_for(&self) -> String {
        if self.purpose.starts_with("to ") { self.purpose.clone() } else { format!("for {}", self.purpose) }
    }

    /// Whether its dice and those of `other` can be thrown as one handful.
    pub(crate) fn is_thrown_like(&self, other: &Self) -> bool {
        let gist = |roll: &Self| (roll.dice.bare(), roll.target(), roll.is_bonus);
        self.purpose == other.purpose && gist(self) == gist(other)
    }

    /// What to tell the players, large: `Roll 5 dice, need 3+`.
    pub fn instruction(rolls: &[Self]) -> String {
        Self::instruction_clauses(rolls).join(", ")
    }

    /// The [`instruction`](Self::instruction) in the parts that it can be broken into: `Roll 5 dice`, `need 3+`.
    pub fn instruction_clauses(rolls: &[Self]) -> Vec<String> {
        let plain = |roll: &Self| roll.dice.bare();
        let list = |words: Vec<String>| {
            if words.windows(2).all(|two| two[0] == two[1]) { words[..1].concat() } else { words.join(", ") }
        };
        let dice = match rolls {
            [] => return vec!["No roll needed".to_owned()],
            _ if rolls.iter().all(|roll| roll.is_bonus) => {
                return vec![format!("Roll {} more", rolls.iter().map(plain).fold(Dice::default(), Dice::add))];
            }
            [roll] if roll.target().is_none() => return vec![format!("Roll {} {}", roll.dice, roll.what_for())],
            [roll] => plain(roll).to_string(),
            _ if rolls.iter().all(|roll| plain(roll) == Dice::new(1, 6)) => format!("{} dice", rolls.len()),
            [first, ..] if rolls.iter().all(|roll| plain(roll) == plain(first)) => {
                format!("{} for each of {}", plain(first), rolls.len())
            }
            _ => rolls.iter().map(|roll| plain(roll).to_string()).collect::<Vec<_>>().join(", "),
        };
        match rolls.iter().map(|roll| Some(format!("{}+", roll.target()?))).collect() {
            Some(needs) => vec![format!("Roll {dice}"), format!("need {}", list(needs))],
            None => vec![format!("Roll {dice}")],
        }
    }
}

/// The kind of answer that a question takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// One of these, as [`Answer::Choice`].
    Choice(Vec<Choice>),
    /// A spot on the table, as [`Answer::Spot`]. The rule takes the nearest spot that it allows.
    Spot,
    /// A number in this range, as [`Answer::Number`].
    Number(std::ops::RangeInclusive<f64>),
    /// Any of these pieces, as [`Answer::Pieces`].
    Pieces(Vec<PieceId>),
    /// Free text, as [`Answer::Words`].
    Words,
}

/// Something that only the players can say.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    /// The rule that asks.
    pub rule: String,
    /// The question.
    pub text: Phrase,
    /// Whose choice it is; none for everybody's.
    pub side: Option<SideId>,
    /// The kind of answer.
    pub form: Form,
    /// The answer if nobody says otherwise.
    pub default: Answer,
    /// What to draw on the table meanwhile.
    pub guides: Vec<Guide>,
}

impl Question {
    pub(crate) fn new(rule: &str, text: impl Into<Phrase>, form: Form, default: Answer) -> Self {
        Self { rule: rule.to_owned(), text: text.into(), side: None, form, default, guides: Vec::new() }
    }

    /// Whether `answer` answers this.
    pub fn accepts(&self, answer: &Answer) -> bool {
        self.check(answer).is_ok()
    }

    /// Says why `answer` does not answer this.
    pub(crate) fn check(&self, answer: &Answer) -> Result<(), String> {
        let wanted = match (&self.form, answer) {
            (Form::Choice(choices), Answer::Choice(key)) if choices.iter().any(|one| one.key == *key) => return Ok(()),
            (Form::Spot, Answer::Spot(at)) if at.distance(Point::default()).0.is_finite() => return Ok(()),
            (Form::Number(range), Answer::Number(number)) if range.contains(number) => return Ok(()),
            (Form::Pieces(among), Answer::Pieces(ids)) if ids.iter().all(|id| among.contains(id)) => return Ok(()),
            (Form::Words, Answer::Words(_)) => return Ok(()),
            (Form::Choice(choices), _) => choices.iter().map(|one| one.key.as_str()).collect::<Vec<_>>().join(" or "),
            (Form::Spot, _) => "a spot on the table".to_owned(),
            (Form::Number(range), _) => format!("a number from {} to {}", range.start(), range.end()),
            (Form::Pieces(_), _) => "some of the pieces that it names".to_owned(),
            (Form::Words, _) => "a line of text".to_owned(),
        };
        Err(format!("that does not answer the question; give {wanted}"))
    }
}

/// What a procedure needs before it can go on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    /// These rolls, answered by one run of faces in the same order.
    Rolls(Vec<Roll>),
    /// An answer to this.
    Question(Box<Question>),
}

impl Need {
    /// Dice from `seeded`, or the question's default.
    pub fn answer_with(&self, seeded: &mut SeededDice) -> Answer {
        match self {
            Self::Rolls(rolls) => Answer::Faces(rolls.iter().flat_map(|roll| seeded.roll(&roll.dice)).collect()),
            Self::Question(question) => question.default.clone(),
        }
    }
}

/// Dice faces, or the players' word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    /// One face for each die.
    Faces(Vec<u16>),
    /// The key of a choice; `yes` or `no` for a plain question.
    Choice(Key),
    /// A spot on the table.
    Spot(Point),
    /// A number.
    Number(f64),
    /// Some pieces.
    Pieces(Vec<PieceId>),
    /// Free text.
    Words(String),
}
