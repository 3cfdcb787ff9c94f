//! Reading a line's words in turn.

use text::Key;

use super::tokens;
use super::tokens::{Kind, Token};

/// The most words in a name that is looked up without quotes.
const MOST_WORDS: usize = 8;

/// A line, and how far it has been read.
#[derive(Clone)]
pub(super) struct Words<'a> {
    line: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    /// Where the last known name ended. A `#2` there may have been meant as more of it.
    name_end: Option<usize>,
    /// Where the last new name or free text ended. Any `#word` there may have been meant as more of it.
    text_end: Option<usize>,
}

impl<'a> Words<'a> {
    pub(super) fn new(line: &'a str) -> Result<Self, String> {
        let (line, tokens) = tokens::split(line)?;
        Ok(Self { line, tokens, next: 0, name_end: None, text_end: None })
    }

    /// The line without what is surely a comment.
    pub(super) fn typed(&self) -> &'a str {
        self.line
    }

    pub(super) fn token(&self, ahead: usize) -> Option<&Token<'a>> {
        self.tokens.get(self.next + ahead)
    }

    fn kind(&self, ahead: usize) -> Option<Kind> {
        self.token(ahead).map(|token| token.kind)
    }

    /// The word so far ahead, unless it is the key of an assignment.
    pub(super) fn plain_word(&self, ahead: usize) -> Option<&'a str> {
        let token = self.token(ahead)?;
        (token.kind == Kind::Word && self.kind(ahead + 1) != Some(Kind::Mark('='))).then_some(token.text)
    }

    /// How many tokens have been taken.
    pub(super) fn position(&self) -> usize {
        self.next
    }

    pub(super) fn seek(&mut self, position: usize) {
        self.next = position;
    }

    /// What has been taken since `position`, as it was typed.
    pub(super) fn since(&self, position: usize) -> &'a str {
        match &self.tokens[position..self.next] {
            [] => "",
            [first, ..] => &self.line[first.outer.start..self.tokens[self.next - 1].outer.end],
        }
    }

    /// The same, or the inside of a lone quotation.
    pub(super) fn unquoted_since(&self, position: usize) -> &'a str {
        match &self.tokens[position..self.next] {
            [lone] if lone.kind == Kind::Quoted && lone.bytes == lone.outer => lone.text,
            _ => self.since(position),
        }
    }

    /// The next `count` tokens as they were typed, without any parentheses before or after them.
    pub(super) fn ahead(&self, count: usize) -> &'a str {
        match (self.token(0), self.token(count.saturating_sub(1))) {
            (Some(first), Some(last)) => &self.line[first.bytes.start..last.bytes.end],
            _ => "",
        }
    }

    /// What comes next, for messages.
    pub(super) fn peek(&self) -> &'a str {
        self.ahead(1)
    }

    pub(super) fn is_done(&self) -> bool {
        matches!(self.kind(0), None | Some(Kind::Hash))
    }

    /// Whether the line, or one order of it, is over.
    pub(super) fn is_at_stop(&self) -> bool {
        self.is_done() || self.kind(0) == Some(Kind::Mark(';'))
    }

    /// Refuses whatever has not been taken, unless it can only be a comment.
    pub(super) fn finish(&self) -> Result<(), String> {
        let Some(token) = self.token(0) else { return Ok(()) };
        let here = Some(self.next);
        if token.kind != Kind::Hash {
            self.refuse_decimal_comma()?;
            let rest = self.line[token.outer.start..].trim_end();
            Err(format!("\"{rest}\" is left over; remove it, or start a new line"))
        } else if self.text_end == here || (self.name_end == here && token.is_numbering()) {
            Err(format!(
                "\"{}\" could belong to the words before it, or start a comment; put those words in quotes, or a space \
                 after the #",
                token.text
            ))
        } else {
            Ok(())
        }
    }

    /// Explains a comma between two digits, where one has stopped the reading.
    pub(super) fn refuse_decimal_comma(&self) -> Result<(), String> {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let before = self.tokens[..self.next].last().map_or("", |token| token.text);
        let after = self.plain_word(1).unwrap_or_default();
        if self.kind(0) == Some(Kind::Mark(',')) && before.ends_with(is_digit) && after.starts_with(is_digit) {
            return Err(format!(
                "\"{before},{after}\" is two numbers where one goes; for a decimal write {before}.{after}"
            ));
        }
        Ok(())
    }

    /// Takes the next word or quotation.
    pub(super) fn word(&mut self) -> Option<&'a str> {
        let token = self.token(0).filter(|token| matches!(token.kind, Kind::Word | Kind::Quoted))?;
        let text = token.text;
        self.next += 1;
        Some(text)
    }

    pub(super) fn quoted(&mut self) -> Option<&'a str> {
        if self.kind(0) == Some(Kind::Quoted) { self.word() } else { None }
    }

    /// Takes everything up to a `#word`: a lone quotation, or else the text as it was typed.
    pub(super) fn rest(&mut self) -> &'a str {
        let start = self.next;
        while self.token(0).is_some_and(|token| token.kind != Kind::Hash || token.is_numbering()) {
            self.next += 1;
        }
        let from = self.tokens[..start].last().map_or(0, |before| before.bytes.end);
        let typed = self.line[from..self.token(0).map_or(self.line.len(), |hash| hash.bytes.start)].trim();
        if typed == self.since(start) { self.unquoted_since(start) } else { typed }
    }

    /// Takes the rest as free text.
    pub(super) fn text(&mut self) -> &'a str {
        let start = self.next;
        let text = self.rest();
        self.end_text(start);
        text
    }

    /// Notes that what was taken since `start` is free text, which only quotation marks bring to a sure end.
    pub(super) fn end_text(&mut self, start: usize) {
        if !matches!(&self.tokens[start..self.next], [lone] if lone.kind == Kind::Quoted) {
            self.text_end = Some(self.next);
        }
    }

    pub(super) fn mark(&mut self, mark: char) -> bool {
        let found = self.kind(0) == Some(Kind::Mark(mark));
        self.next += usize::from(found);
        found
    }

    /// Takes `key =`.
    pub(super) fn assignment(&mut self) -> Option<Key> {
        if self.kind(1) != Some(Kind::Mark('=')) {
            return None;
        }
        let key = self.word()?;
        self.mark('=');
        Some(Key::new(key))
    }

    /// Takes one word of text, with any `#2` after it and any parentheses of its own.
    pub(super) fn label(&mut self) -> Option<&'a str> {
        let (start, before) = (self.next, &self.line[..self.token(0)?.outer.start]);
        let word = self.word()?;
        self.next += usize::from(self.token(0).is_some_and(Token::is_numbering));
        let is_in_parentheses = before.matches('(').count() > before.matches(')').count();
        Some(if is_in_parentheses && self.next == start + 1 { word } else { self.since(start) })
    }

    /// Whether the word so far ahead is one of `keywords`.
    pub(super) fn sees_ahead(&self, ahead: usize, keywords: &[&str]) -> bool {
        self.plain_word(ahead).is_some_and(|word| keywords.contains(&Key::new(word).as_str()))
    }

    pub(super) fn sees(&self, keywords: &[&str]) -> bool {
        self.sees_ahead(0, keywords)
    }

    pub(super) fn eat(&mut self, keywords: &[&str]) -> bool {
        let found = self.sees(keywords);
        self.next += usize::from(found);
        found
    }

    /// Takes the longest run of words, or the one quotation, in which `find` finds something.
    pub(super) fn longest<T>(&mut self, find: impl Fn(&Key) -> Option<T>) -> Option<T> {
        if self.kind(0)? == Kind::Quoted {
            return self.attempt(|words| find(&name_key(words.word()?)));
        }
        let is_word = |&ahead: &usize| self.plain_word(ahead).is_some() || self.kind(ahead) == Some(Kind::Hash);
        let (start, most) = (self.next, (0..MOST_WORDS).take_while(is_word).count());
        for end in (start + 1..=start + most).rev() {
            self.next = end;
            let typed = self.since(start);
            let mut found = find(&name_key(typed));
            if found.is_none() && typed.contains(['(', ')']) {
                found = find(&name_key(&typed.replace(['(', ')'], " ")));
            }
            if found.is_some() {
                return found;
            }
        }
        self.next = start;
        None
    }

    /// Takes the longest name of something in the battle.
    pub(super) fn name<T>(&mut self, find: impl Fn(&Key) -> Option<T>) -> Option<T> {
        let found = self.longest(find)?;
        self.name_end = Some(self.next);
        Some(found)
    }

    /// Takes a quotation, or the words up to a mark, an assignment, a `#word` or wherever `stops` says.
    pub(super) fn phrase_until(&mut self, stops: impl Fn(&Self) -> bool) -> Option<&'a str> {
        if let Some(quoted) = self.quoted() {
            return Some(quoted);
        }
        let start = self.next;
        while (self.plain_word(0).is_some() || self.token(0).is_some_and(Token::is_numbering)) && !stops(self) {
            self.next += 1;
        }
        (self.next > start).then(|| self.since(start))
    }

    /// Takes such a phrase up to the first of `keywords`, as the name of something known: parentheses are left out.
    pub(super) fn phrase(&mut self, keywords: &[&str]) -> Option<String> {
        if let Some(quoted) = self.quoted() {
            return Some(quoted.to_owned());
        }
        let typed = self.phrase_until(|words| words.sees(keywords))?;
        let plain = typed.replace(['(', ')'], " ");
        Some(plain.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Takes such a phrase as the name of something new.
    pub(super) fn new_name(&mut self, stops: impl Fn(&Self) -> bool) -> Option<String> {
        let start = self.next;
        let name = self.phrase_until(stops)?;
        self.end_text(start);
        Some(name.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Runs `read`, and takes nothing if it finds nothing.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.next;
        let found = read(self);
        if found.is_none() {
            self.next = start;
        }
        found
    }
}

/// The key of a name, whichever apostrophe it has.
pub(super) fn name_key(name: &str) -> Key {
    if name.is_ascii() { Key::new(name) } else { Key::new(&name.replace(['‘', '’'], "'")) }
}
