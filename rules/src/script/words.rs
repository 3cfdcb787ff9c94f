//! A line as words, quoted text and punctuation.

use tabletop::{Inches, Point};
use text::Key;

use crate::measure::Measure;

const LONGEST_LINE: usize = 10_000;
/// The most words in a name that is typed without quotes.
const LONGEST_NAME: usize = 8;
/// No coordinate or length is larger.
const FARTHEST: Inches = Inches(10_000.0);

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Word(String),
    Quoted(String),
    /// A comma, a semicolon or an equals sign.
    Mark(char),
}

/// A line, and how far it has been read.
#[derive(Clone)]
pub(super) struct Words<'a> {
    line: &'a str,
    /// Each token with its byte range.
    tokens: Vec<(Token, usize, usize)>,
    next: usize,
}

/// The marks that close a quotation which `opening` begins.
fn closers(opening: char) -> Option<&'static [char]> {
    match opening {
        '"' | '\u{201c}' | '\u{201d}' | '\u{201e}' => Some(&['"', '\u{201c}', '\u{201d}']),
        '\'' | '\u{2018}' => Some(&['\'', '\u{2019}']),
        _ => None,
    }
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '(' | ')')
}

fn is_mark(letter: char) -> bool {
    matches!(letter, ',' | ';' | '=')
}

impl<'a> Words<'a> {
    pub(super) fn new(line: &'a str) -> Result<Self, String> {
        if line.len() > LONGEST_LINE {
            return Err(format!("the line is longer than {LONGEST_LINE} bytes; split it"));
        }
        let mut tokens = Vec::new();
        let mut rest = line.trim_start_matches(is_gap);
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let after = &rest[first.len_utf8()..];
            let (token, after) = if let Some(closers) = closers(first) {
                let (text, after) =
                    after.split_once(closers).ok_or("a quotation is not closed; add the closing mark")?;
                (Token::Quoted(text.to_owned()), after)
            } else if is_mark(first) {
                (Token::Mark(first), after)
            } else {
                let (word, after) = rest.split_at(rest.find(|end| is_gap(end) || is_mark(end)).unwrap_or(rest.len()));
                (Token::Word(word.replace('\u{2212}', "-")), after)
            };
            tokens.push((token, line.len() - rest.len(), line.len() - after.len()));
            rest = after.trim_start_matches(is_gap);
        }
        Ok(Self { line, tokens, next: 0 })
    }

    /// The line without its comment.
    pub(super) fn typed(&self) -> &'a str {
        &self.line[..self.tokens.last().map_or(0, |&(_, _, end)| end)]
    }

    fn token(&self, ahead: usize) -> Option<&Token> {
        self.tokens.get(self.next + ahead).map(|(token, ..)| token)
    }

    pub(super) fn is_done(&self) -> bool {
        self.token(0).is_none()
    }

    /// Whether the line, or one order of it, is over.
    pub(super) fn is_at_stop(&self) -> bool {
        matches!(self.token(0), None | Some(Token::Mark(';')))
    }

    /// What comes next, as it was typed, for messages.
    pub(super) fn peek(&self) -> &'a str {
        self.tokens.get(self.next).map_or("", |&(_, start, end)| &self.line[start..end])
    }

    /// Takes the next word or quotation.
    pub(super) fn word(&mut self) -> Option<String> {
        let (Token::Word(word) | Token::Quoted(word)) = self.token(0)?.clone() else { return None };
        self.next += 1;
        Some(word)
    }

    pub(super) fn quoted(&mut self) -> Option<String> {
        matches!(self.token(0)?, Token::Quoted(_)).then(|| self.word())?
    }

    /// Takes everything that is left: a lone quotation, or else the text as it was typed.
    pub(super) fn rest(&mut self) -> String {
        let rest = match &self.tokens[self.next..] {
            [] => "",
            [(Token::Quoted(text), ..)] => text,
            [(_, start, _), ..] => self.line[*start..self.tokens.last().map_or(*start, |last| last.2)].trim(),
        };
        let rest = rest.to_owned();
        self.next = self.tokens.len();
        rest
    }

    pub(super) fn mark(&mut self, mark: char) -> bool {
        let found = self.token(0) == Some(&Token::Mark(mark));
        self.next += usize::from(found);
        found
    }

    /// Takes `key =`.
    pub(super) fn assignment(&mut self) -> Option<Key> {
        let key = (self.token(1) == Some(&Token::Mark('='))).then(|| self.word())??;
        self.mark('=');
        Some(Key::new(&key))
    }

    /// Whether the next word is one of `keywords`, and not the key of an assignment.
    pub(super) fn sees(&self, keywords: &[&str]) -> bool {
        let is_keyword =
            matches!(self.token(0), Some(Token::Word(word)) if keywords.contains(&Key::new(word).as_str()));
        is_keyword && self.token(1) != Some(&Token::Mark('='))
    }

    pub(super) fn eat(&mut self, keywords: &[&str]) -> bool {
        let found = self.sees(keywords);
        self.next += usize::from(found);
        found
    }

    /// Takes the longest run of words, or the one quotation, in which `find` finds something.
    pub(super) fn longest<T>(&mut self, find: impl Fn(&Key) -> Option<T>) -> Option<T> {
        let word = |ahead| match self.token(ahead)? {
            Token::Word(word) if self.token(ahead + 1) != Some(&Token::Mark('=')) => Some(word.as_str()),
            _ => None,
        };
        let run: Vec<&str> = match self.token(0)? {
            Token::Quoted(text) => vec![text],
            _ => (0..LONGEST_NAME).map_while(word).collect(),
        };
        let mut lengths = (1..=run.len()).rev();
        let (found, length) = lengths.find_map(|length| Some((find(&name_key(&run[..length].join(" ")))?, length)))?;
        self.next += length;
        Some(found)
    }

    /// Takes a quotation, or the words before the first of `keywords`, a mark or an assignment.
    pub(super) fn phrase(&mut self, keywords: &[&str]) -> Option<String> {
        self.quoted().or_else(|| {
            let mut words = Vec::new();
            while matches!(self.token(0), Some(Token::Word(_)))
                && !self.sees(keywords)
                && self.token(1) != Some(&Token::Mark('='))
            {
                words.extend(self.word());
            }
            (!words.is_empty()).then(|| words.join(" "))
        })
    }

    /// Takes one value, with the terms of a sum that has spaces in it: `2D6 + 2`.
    pub(super) fn value(&mut self) -> Option<String> {
        let signs = ['+', '-', '\u{2013}'];
        let mut value = self.word()?;
        while matches!(self.token(0), Some(Token::Word(word)) if word.starts_with(signs) || value.ends_with(signs)) {
            value.extend(self.word());
        }
        Some(value)
    }

    /// Runs `read`, and takes nothing if it finds nothing.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.next;
        read(self).or_else(|| {
            self.next = start;
            None
        })
    }

    pub(super) fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        self.attempt(|words| words.word()?.parse().ok())
    }

    pub(super) fn length(&mut self, measure: Measure) -> Option<Inches> {
        self.attempt(|words| {
            let mut typed = words.word()?;
            if words.sees(&["inches", "cm", "studs", "dots"]) {
                typed.extend(words.word());
            }
            measure.read(&typed).filter(|length| length.abs() <= FARTHEST)
        })
    }

    /// Takes `x, y` or `x, y, z`, and says whether the height was given.
    pub(super) fn point(&mut self, measure: Measure) -> Option<(Point, bool)> {
        self.attempt(|words| {
            let x = words.length(measure)?;
            let mut next = || words.attempt(|words| words.mark(',').then(|| words.length(measure))?);
            let (y, z) = (next()?, next());
            Some((Point { x, y, z: z.unwrap_or_default() }, z.is_some()))
        })
    }
}

/// The key of a name, whichever apostrophe it has.
pub(super) fn name_key(name: &str) -> Key {
    Key::new(&name.replace('\u{2019}', "'"))
}
