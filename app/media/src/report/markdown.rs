//! The report as Markdown, with tables as GitHub and most forums read them.

use super::{Block, Line, PICTURES, Report};

pub(super) fn text(report: &Report) -> String {
    let mut parts = vec![format!("# {}", escaped(&report.title)), escaped(&report.summary)];
    parts.extend(report.blocks.iter().map(block));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    match block {
        Block::Section(title) => format!("## {}", escaped(title)),
        Block::Subsection(title) => format!("### {}", line(title)),
        Block::Paragraph(text) => line(text),
        Block::Table { head, rows } => {
            let head =
                [row(head.iter().map(|&title| title.to_owned()).collect()), row(vec!["---".to_owned(); head.len()])];
            head.into_iter()
                .chain(rows.iter().map(|cells| row(cells.iter().map(line).collect())))
                .collect::<Vec<_>>()
                .join("\n")
        }
        Block::Illustrations(illustrations) => illustrations
            .iter()
            .map(|illustration| format!("![{}]({PICTURES}/{})", escaped(&illustration.caption), illustration.name))
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

fn line(line: &Line) -> String {
    escaped(&line.text)
}

/// `text` with nothing in it that could start markup, a list, a link or a tag.
pub(super) fn escaped(text: &str) -> String {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut safe = String::new();
    for (at, character) in text.char_indices() {
        let starts_list = match character {
            '-' | '+' | '=' => at == 0,
            '.' | ')' => at == digits && at > 0 && text[at + 1..].chars().next().is_none_or(char::is_whitespace),
            _ => false,
        };
        let starts_link = text[at..].starts_with("://") || (character == '.' && text[..at].ends_with("www"));
        match character {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            _ if starts_list || starts_link || "\\`*_[]#|~$@^".contains(character) => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_text_cannot_become_markup() {
        assert_eq!(escaped("- [a](http://b) <i> *x* | 4.5"), r"\- \[a\](http\://b) &lt;i&gt; \*x\* \| 4.5");
        assert_eq!(escaped("1. Ann"), r"1\. Ann");
        assert_eq!(escaped("12.5"), "12.5");
    }
}
