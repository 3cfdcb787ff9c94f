//! Showing text that came from somebody else.

use std::borrow::Cow;

/// In characters. More would bury the message that quotes it.
const LONGEST_EXCERPT: usize = 80;

/// Whether a character steers a terminal or reorders the text round it, rather than standing for itself.
pub fn is_control(letter: char) -> bool {
    let is_bidi =
        matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    letter.is_control() || is_bidi || matches!(letter, '\u{2028}' | '\u{2029}')
}

/// `text` with every control character but line feeds and tabs spelt as JSON spells it, so JSON keeps its meaning.
///
/// ```
/// assert_eq!(brikscope_text::printable("Zoë\u{1b}[2J\u{202e}\n"), "Zoë\\u001b[2J\\u202e\n");
/// ```
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_control(letter) && !matches!(letter, '\n' | '\t') {
            printable += &format!("\\u{:04x}", u32::from(letter));
        } else {
            printable.push(letter);
        }
    }
    printable
}

/// As much of `text` as a message should quote.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Refuses a `text` of over `longest` characters, calling it `what`.
pub fn check_length(what: &str, text: &str, longest: usize) -> Result<(), String> {
    let length = text.chars().count();
    if length > longest {
        return Err(format!("the {} is {length} characters long; shorten it to {longest} at most", excerpt(what)));
    }
    Ok(())
}
