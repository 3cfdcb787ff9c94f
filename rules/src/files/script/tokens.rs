//! Splitting a line into words, quotations and punctuation, up to its comment.

use std::ops::Range;

/// In bytes.
const LONGEST_LINE: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    Quoted,
    /// A comma, a semicolon or an equals sign.
    Mark(char),
    /// A word that starts with `#`, which may be part of a name or may start a comment.
    Hash,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// Without any quotation marks.
    pub(super) text: &'a str,
    /// Its bytes in the line.
    pub(super) bytes: Range<usize>,
    /// The same with any parentheses round it, which count only in names and free text.
    pub(super) outer: Range<usize>,
}

impl Token<'_> {
    /// Whether it is the like of `#2`.
    pub(super) fn is_numbering(&self) -> bool {
        self.kind == Kind::Hash && self.text[1..].starts_with(|letter: char| letter.is_ascii_digit())
    }
}

/// A line without what is surely a comment, and the tokens of that.
pub(super) fn split(line: &str) -> Result<(&str, Vec<Token<'_>>), String> {
    if line.len() > LONGEST_LINE {
        return Err(format!("the line is longer than {LONGEST_LINE} bytes; split it"));
    }
    let mut tokens: Vec<Token<'_>> = Vec::new();
    loop {
        let gap_start = tokens.last().map_or(0, |last| last.bytes.end);
        let rest = line[gap_start..].trim_start_matches(is_gap);
        let start = line.len() - rest.len();
        let mut outer_start = gap_start;
        if let Some(last) = tokens.last_mut() {
            last.outer.end += closing(&line[gap_start..start]);
            outer_start = last.outer.end;
        }
        if rest.is_empty() || is_comment(rest, tokens.is_empty()) {
            return Ok((&line[..start], tokens));
        }
        let (mut kind, text, length) = match token(rest) {
            Some(token) => token,
            // The quotation mark may be in a comment.
            None if tokens.iter().any(|token| token.kind == Kind::Hash) => word(rest),
            None => return Err("a quotation is not closed; add the closing mark".to_owned()),
        };
        if kind == Kind::Word && text.starts_with('#') && !line[..start].ends_with(['=', '(']) {
            kind = Kind::Hash;
        }
        let end = start + length;
        outer_start = end - line[outer_start..end].trim_start().len();
        tokens.push(Token { kind, text, bytes: start..end, outer: outer_start..end });
    }
}

/// A `#` is surely a comment's at the start of a line, or where no word hangs on it.
fn is_comment(rest: &str, is_first: bool) -> bool {
    let Some(after) = rest.strip_prefix('#') else { return false };
    is_first || after.chars().next().is_none_or(|next| next.is_whitespace() || next == '#')
}

/// How many bytes of the gap after a token belong to it: the parentheses that touch it, and any that close.
fn closing(gap: &str) -> usize {
    let touching = gap.find(char::is_whitespace).unwrap_or(gap.len());
    touching.max(gap.rfind(')').map_or(0, |last| last + 1))
}

/// The kind, text and length of the token that `rest` starts with; none for a quotation that is never closed.
fn token(rest: &str) -> Option<(Kind, &str, usize)> {
    let first = rest.chars().next()?;
    let inside = &rest[first.len_utf8()..];
    let quoted = |(end, closer): (usize, &str)| (Kind::Quoted, &inside[..end], first.len_utf8() + end + closer.len());
    match first {
        '"' | '“' | '”' | '„' => inside.match_indices(['"', '“', '”']).next().map(quoted),
        '«' => inside.match_indices('»').next().map(quoted),
        // A single mark closes only at the end of a word, and with none to close it is an apostrophe.
        '\'' | '‘' | '‚' => {
            let ends_word = |(at, closer): &(usize, &str)| word_length(&inside[at + closer.len()..]) == 0;
            Some(inside.match_indices(['\'', '’', '‘']).find(ends_word).map_or_else(|| word(rest), quoted))
        }
        _ if is_mark(first) => Some((Kind::Mark(first), &rest[..1], 1)),
        _ => Some(word(rest)),
    }
}

fn word(rest: &str) -> (Kind, &str, usize) {
    let length = word_length(rest);
    (Kind::Word, &rest[..length], length)
}

fn word_length(rest: &str) -> usize {
    // The equals sign of `10d6>=4` is no assignment.
    let ends = |&(at, letter): &(usize, char)| {
        is_gap(letter) || (is_mark(letter) && !(letter == '=' && rest[..at].ends_with(['>', '<'])))
    };
    rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '(' | ')')
}

fn is_mark(letter: char) -> bool {
    matches!(letter, ',' | ';' | '=')
}
