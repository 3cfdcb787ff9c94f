//! Undoes what word processors, phones and web pages do to typed text.

const DOUBLE_QUOTES: [char; 7] = ['"', '“', '”', '„', '‟', '«', '»'];
const SINGLE_QUOTES: [char; 4] = ['\'', '‘', '’', '‚'];
const DASHES: [char; 5] = ['\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2212}'];

/// The text with `\n` line ends, ordinary spaces, and none of the marks that cannot be seen.
pub(crate) fn plain(text: &str) -> String {
    let text = text.trim_end_matches(['\0', '\u{1a}']).replace("\r\n", "\n");
    let ordinary = |c| match c {
        '\r' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{feff}' | '\u{200b}' | '\u{2060}' => None,
        c if c.is_whitespace() && !c.is_ascii() => Some(' '),
        c => Some(c),
    };
    text.chars().filter_map(ordinary).collect()
}

/// Mends TOML's quotes, minus signs and truth values, and blanks Markdown's fences, but changes nothing inside a
/// string or a comment. Spaces make up the lengths, so that every byte offset still holds.
pub(crate) fn mend_toml(text: &str) -> String {
    let (mut mended, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let (length, replacement) = token(rest);
        mended += replacement.as_deref().unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    mended
}

/// Where `letter` first stands outside a `#` comment, or an XML one. The `#2` in `Trooper #2` starts no comment.
pub(crate) fn find_outside_comments(text: &str, letter: char) -> Option<usize> {
    let mut at = 0;
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        let is_numbering = rest.strip_prefix('#').is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()));
        let is_apostrophe = rest.starts_with('\'') && text[..at].ends_with(char::is_alphanumeric);
        let (length, is_comment) = if rest.starts_with("<!--") {
            (rest.find("-->").unwrap_or(rest.len()), true)
        } else if is_apostrophe || (is_numbering && at > 0 && !text[..at].ends_with('\n')) {
            (1, false)
        } else {
            (token(rest).0, rest.starts_with('#'))
        };
        if !is_comment && let Some(inside) = rest[..length].find(letter) {
            return Some(at + inside);
        }
        at += length;
    }
    None
}

/// The length of the token that `text` begins with, and its replacement if it needs one.
fn token(text: &str) -> (usize, Option<String>) {
    if let Some(fence) = ["\"\"\"", "'''"].into_iter().find(|fence| text.starts_with(fence)) {
        return (text[3..].find(fence).map_or(text.len(), |end| end + 6), None);
    }
    let line = || text.lines().next().unwrap_or_default();
    match text.chars().next().unwrap_or_default() {
        '#' => (line().len(), None),
        '`' if text.starts_with("```") => (line().len(), Some(" ".repeat(line().len()))),
        open if DOUBLE_QUOTES.contains(&open) => string(text, open, &DOUBLE_QUOTES),
        open if SINGLE_QUOTES.contains(&open) => string(text, open, &SINGLE_QUOTES),
        dash if DASHES.contains(&dash) => (3, Some("  -".to_owned())),
        letter if letter.is_ascii_alphabetic() => {
            let word = text.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
            (word.len(), Some(word.to_lowercase()).filter(|word| word == "true" || word == "false"))
        }
        other => (other.len_utf8(), None),
    }
}

/// A string ends at the first quote of its kind after which the line can go on. `quotes[0]` is the straight one.
fn string(text: &str, open: char, quotes: &[char]) -> (usize, Option<String>) {
    let (start, straight) = (open.len_utf8(), quotes[0]);
    let closes = |&(at, close): &(usize, char)| {
        let after = || text[at + close.len_utf8()..].trim_start_matches([' ', '\t']).chars().next();
        let escaped = || straight == '"' && text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        quotes.contains(&close) && !escaped() && after().is_none_or(|next| ",]}#=.\n".contains(next))
    };
    let line = || text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
    // Between straight quotes, curly ones are part of the text.
    let matching = || line().filter(|&(_, close)| close == straight).find(closes);
    match (open == straight).then(matching).flatten().or_else(|| line().find(closes)) {
        Some((at, close)) => {
            let (inside, width) = (&text[start..at], close.len_utf8());
            (at + width, Some(format!("{straight:>start$}{inside}{straight:<width$}")))
        }
        None => (text.find('\n').unwrap_or(text.len()), None),
    }
}
