//! Carries an army file's comments over to the text that takes its place. It works line by line, since a file that a
//! person typed need not be strict TOML.

use rules::{Army, Recruit};
use text::Key;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// A part of an army file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Heading,
    Switches,
    Unit(usize),
}

/// A line that is more than a comment.
struct Line<'a> {
    code: &'a str,
    section: Section,
    /// The key whose value it gives or goes on with; none for a section's header.
    key: Option<Key>,
    above: Vec<&'a str>,
    after: Option<&'a str>,
}

/// The file for the army `new`, with each comment of `text`, the file of `old`, at the line that it was about.
/// The comments of a line that has gone move to the head of its unit, and those of a unit that has gone to the end.
pub(super) fn carried_over(text: &str, old: &Army, new: &Army) -> String {
    let plain = new.to_toml();
    let (mut lines, _) = parse(&plain);
    let (old_lines, closing) = parse(text);
    let successors = successors(&old.units, &new.units);
    let mut homeless = Vec::new();
    for (number, Line { section, key, mut above, after, .. }) in old_lines.into_iter().enumerate() {
        if let (0, Some(first)) = (number, lines.first_mut()) {
            first.above.append(&mut above);
        }
        let section = match section {
            Section::Unit(unit) => successors.get(unit).copied().flatten().map(Section::Unit),
            other => Some(other),
        };
        let same = lines.iter().position(|line| Some(line.section) == section && line.key == key);
        match same.or_else(|| lines.iter().position(|line| Some(line.section) == section)) {
            Some(index) if same.is_some() && lines[index].after.is_none() => {
                lines[index].above.extend(above);
                lines[index].after = after;
            }
            Some(index) => lines[index].above.extend(above.into_iter().chain(after)),
            None => homeless.extend(above.into_iter().chain(after)),
        }
    }
    homeless.extend(closing);
    written(&lines, &homeless)
}

/// For each old unit, the new one that it has become: its namesake, or else a renamed one in its place.
fn successors(old: &[Recruit], new: &[Recruit]) -> Vec<Option<usize>> {
    let mut successors = Vec::new();
    for unit in old {
        successors
            .push((0..new.len()).find(|&index| new[index].name == unit.name && !successors.contains(&Some(index))));
    }
    for (index, (before, now)) in old.iter().zip(new).enumerate() {
        if successors[index].is_none() && before.design.unit == now.design.unit && !successors.contains(&Some(index)) {
            successors[index] = Some(index);
        }
    }
    successors
}

/// A file's lines, and the comments after the last.
fn parse(text: &str) -> (Vec<Line<'_>>, Vec<&str>) {
    let (mut lines, mut above) = (Vec::new(), Vec::new());
    let (mut section, mut key, mut units) = (Section::Heading, None, 0);
    for row in text.lines() {
        let comment = Source::new(row).lex().find(|token| token.kind() == TokenKind::Comment);
        let (code, comment) = row.split_at(comment.map_or(row.len(), |comment| comment.span().start()));
        let (code, after) = (code.trim(), (!comment.is_empty()).then(|| comment.trim_end()));
        if code.is_empty() {
            above.extend(after);
            continue;
        }
        let header = code.starts_with('[').then(|| Key::new(code.trim_matches(['[', ']', ' '])));
        if header.as_deref() == Some("units") {
            section = Section::Unit(units);
            key = None;
            units += 1;
        } else if header.as_deref() == Some("switches") {
            section = Section::Switches;
            key = None;
        } else if let Some((name, _)) = code.split_once('=').filter(|(name, _)| !name.contains('{')) {
            key = Some(Key::new(name));
        }
        lines.push(Line { code, section, key: key.clone(), above: std::mem::take(&mut above), after });
    }
    (lines, above)
}

fn written(lines: &[Line<'_>], closing: &[&str]) -> String {
    let mut rows = Vec::new();
    for line in lines {
        if line.key.is_none() {
            rows.push(String::new());
        }
        rows.extend(line.above.iter().map(ToString::to_string));
        rows.push(line.after.map_or_else(|| line.code.to_owned(), |comment| format!("{}  {comment}", line.code)));
    }
    if !closing.is_empty() {
        rows.push(format!("\n{}", closing.join("\n")));
    }
    rows.join("\n") + "\n"
}
