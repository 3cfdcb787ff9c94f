//! Numbers, lengths, spots, headings and dice, as people type them.

use std::str::FromStr;

use tabletop::{Degrees, Inches, Point};

use super::tokens::Kind;
use super::words::Words;
use crate::model::{Amount, Dice, DiceError, Measure};

/// No coordinate or length is larger.
const FARTHEST: Inches = Inches(10_000.0);
/// What word processors put for a minus sign.
const DASHES: [char; 6] = ['\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}', '\u{2212}'];
/// The most words that one dice expression is spread over: four for each of eight kinds, and a constant.
const MOST_DICE_WORDS: usize = 34;

/// A spot or a step.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) at: Point,
    pub(super) has_height: bool,
}

/// Reads the spots of one order, and sees that their units leave no doubt.
pub(super) struct Spots<'a> {
    measure: Measure,
    /// A spot that was typed with no unit.
    bare: Option<&'a str>,
    /// A spot with another unit than the battle's after its last number alone.
    converted: Option<&'a str>,
}

impl<'a> Spots<'a> {
    pub(super) fn new(measure: Measure) -> Self {
        Self { measure, bare: None, converted: None }
    }

    /// Takes `x,y` or `x,y,z`, if that comes next.
    pub(super) fn next(&mut self, words: &mut Words<'a>) -> Result<Option<Spot>, String> {
        let start = words.position();
        let mut amounts = Vec::from_iter(words.amount());
        if amounts.is_empty() {
            return Ok(None);
        }
        while let Some(more) = words.attempt(|words| words.mark(',').then(|| words.amount())?) {
            amounts.push(more);
        }
        let typed = words.since(start);
        let (at, has_height) = match *lengths(&amounts, self.measure, typed)? {
            [x, y] => (Point { x, y, z: Inches::ZERO }, false),
            [x, y, z] => (Point { x, y, z }, true),
            [_] => {
                words.seek(start);
                return Ok(None);
            }
            _ => {
                return Err(format!(
                    "\"{typed}\" could be several spots, or one with decimal commas; write 12,5 4,5 for two or 12.5,4.5 \
                     for one"
                ));
            }
        };
        match shared_unit(&amounts) {
            Some(unit) if unit != self.measure => self.converted = Some(typed),
            None if at != Point::default() && amounts.iter().all(|one| one.unit.is_none()) => self.bare = Some(typed),
            _ => {}
        }
        if let (Some(bare), Some(converted)) = (self.bare, self.converted) {
            let ours = self.measure.name();
            return Err(format!(
                "\"{bare}\" could be in {ours}, or in the unit of \"{converted}\"; give each spot its unit"
            ));
        }
        Ok(Some(Spot { at, has_height }))
    }

    /// Adds all the spots that come next to `path`, and says whether there were any.
    pub(super) fn extend(&mut self, path: &mut Vec<Point>, words: &mut Words<'a>) -> Result<bool, String> {
        let (before, mut start) = (path.len(), words.position());
        while let Some(spot) = self.next(words)? {
            if path.last() == Some(&spot.at) {
                return Err(format!("\"{}\" is given twice in a row; remove one", words.since(start)));
            }
            path.push(spot.at);
            start = words.position();
        }
        Ok(path.len() > before)
    }
}

/// The unit that is typed once, after the last of several numbers.
fn shared_unit(amounts: &[Amount]) -> Option<Measure> {
    let (last, others) = amounts.split_last()?;
    if others.iter().all(|other| other.unit.is_none()) { last.unit } else { None }
}

/// The lengths of numbers that were `typed` together, such as `120 x 90 cm`. With no unit they are in `measure`.
pub(super) fn lengths(amounts: &[Amount], measure: Measure, typed: &str) -> Result<Vec<Inches>, String> {
    let usual = shared_unit(amounts).unwrap_or(measure);
    let bare = amounts.iter().find(|amount| amount.unit.is_none() && amount.number != 0.0);
    let other = amounts.iter().filter_map(|amount| amount.unit).find(|&unit| unit != usual);
    if let (Some(Amount { number, .. }), Some(other)) = (bare, other) {
        let (usual, other) = (usual.symbol(), other.symbol());
        return Err(format!(
            "in \"{typed}\", {number} could be {number} {usual} or {number} {other}; give it its unit"
        ));
    }
    let lengths: Vec<Inches> = amounts.iter().map(|amount| amount.length(usual)).collect();
    if amounts.len() > 1 && lengths.iter().any(|length| length.abs() > FARTHEST) {
        return Err(format!("\"{typed}\" is too far; give {FARTHEST:.0} at most"));
    }
    Ok(lengths)
}

/// Refuses the like of `1.000` and `2,500`, which are thousands in some countries and decimals in others.
pub(super) fn refuse_thousands(typed: &str) -> Result<(), String> {
    let Some((whole, rest)) = typed.split_once(['.', ',']) else { return Ok(()) };
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && rest.len() == 3
        && is_digits(whole)
        && is_digits(rest)
    {
        let decimal = format!("{whole}.{rest}");
        let decimal = if rest.ends_with('0') { decimal.trim_end_matches('0').trim_end_matches('.') } else { &decimal };
        let exact = if rest.ends_with('0') { decimal.to_owned() } else { format!("{decimal}0") };
        return Err(format!("\"{typed}\" could be {whole}{rest} or {decimal}; write {whole}{rest} or {exact}"));
    }
    Ok(())
}

/// A number's text with a plain minus sign.
pub(super) fn plain(typed: &str) -> String {
    typed.replace(DASHES, "-")
}

impl Words<'_> {
    pub(super) fn number<T: FromStr>(&mut self) -> Option<T> {
        self.attempt(|words| plain(words.word()?).parse().ok())
    }

    /// Takes a finite number, and any one of `units` that is joined to it or follows it.
    pub(super) fn number_of(&mut self, units: &[&str]) -> Option<f64> {
        self.attempt(|words| {
            let typed = plain(words.word()?).to_lowercase();
            let number = typed.trim_end_matches(|letter: char| !letter.is_ascii_digit());
            match &typed[number.len()..] {
                "" => _ = words.eat(units),
                unit if units.contains(&unit) => {}
                _ => return None,
            }
            number.parse().ok().filter(|number: &f64| number.is_finite())
        })
    }

    pub(super) fn heading(&mut self) -> Option<Degrees> {
        Some(Degrees(self.number_of(&["°", "º", "˚", "deg", "degree", "degrees"])?).normalised())
    }

    /// Takes a number, and any unit of length that is joined to it or follows it.
    fn amount(&mut self) -> Option<Amount> {
        let mut amount = self.attempt(|words| Amount::read(&plain(words.word()?)))?;
        if amount.unit.is_none() {
            amount.unit = self.attempt(|words| words.plain_word(0).and(words.word()).and_then(Measure::named));
        }
        Some(amount)
    }

    pub(super) fn length(&mut self, measure: Measure) -> Option<Inches> {
        self.attempt(|words| Some(words.amount()?.length(measure)).filter(|length| length.abs() <= FARTHEST))
    }

    /// Whether a spot comes next.
    pub(super) fn sees_spot(&self) -> bool {
        let is_amount = |ahead| self.plain_word(ahead).is_some_and(|word| Amount::read(&plain(word)).is_some());
        self.token(1).is_some_and(|token| token.kind == Kind::Mark(',')) && is_amount(0) && is_amount(2)
    }

    /// Takes the longest dice expression, however it is spaced. One that is too large is taken, to be refused as such.
    pub(super) fn dice(&mut self) -> Option<String> {
        let is_dice = |typed: &str| !matches!(plain(typed).parse::<Dice>(), Err(DiceError::Unreadable(_)));
        let is_term = |word: &str| {
            plain(word).chars().all(|letter| letter.is_ascii_digit() || "dD+-!kKhHlL>=≥%".contains(letter))
        };
        let typed = match self.attempt(|words| words.quoted().filter(|typed| is_dice(typed))) {
            Some(quoted) => quoted,
            None => {
                let most =
                    (0..MOST_DICE_WORDS).take_while(|&ahead| self.plain_word(ahead).is_some_and(is_term)).count();
                let count = (1..=most).rev().find(|&count| is_dice(self.ahead(count)))?;
                let typed = self.ahead(count);
                self.seek(self.position() + count);
                typed
            }
        };
        Some(plain(typed).split_whitespace().collect())
    }

    /// Takes dice, or a number with any unit of length.
    pub(super) fn quantity(&mut self) -> Option<String> {
        let start = self.position();
        let amount = self.amount();
        let count = self.position() - start;
        self.seek(start);
        match self.dice() {
            Some(dice) if self.position() >= start + count => Some(dice),
            _ => {
                self.seek(start);
                amount?;
                let typed = if count == 1 { self.token(0)?.text } else { self.ahead(count) };
                self.seek(start + count);
                Some(plain(typed))
            }
        }
    }

    /// Takes what follows an equals sign.
    pub(super) fn value(&mut self) -> Option<String> {
        self.quoted().map(str::to_owned).or_else(|| self.quantity()).or_else(|| self.label().map(str::to_owned))
    }
}
