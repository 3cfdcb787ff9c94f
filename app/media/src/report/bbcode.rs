//! The report as BBCode, in the few tags that every forum has.

use super::{Block, Line, PICTURES, Report};

pub(super) fn text(report: &Report) -> String {
    let mut parts = vec![format!("[size=200][b]{}[/b][/size]", escaped(&report.title)), escaped(&report.summary)];
    parts.extend(report.blocks.iter().map(block).filter(|part| !part.is_empty()));
    parts.join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Section(title) => format!("[size=150][b]{}[/b][/size]", escaped(title)),
        Block::Subsection(title) => format!("[b]{}[/b]", line(title)),
        Block::Paragraph(text) => escaped(text),
        Block::List(lines) => list(lines.iter().map(line)),
        // Few forums have tables.
        Block::Table { head, rows } => list(rows.iter().map(|row| {
            let rest = head.iter().zip(row).skip(1).map(|(title, cell)| format!("{title}: {}", line(cell)));
            let first = row.first().map(|cell| format!("[b]{}[/b]", line(cell)));
            first.into_iter().chain(rest).collect::<Vec<_>>().join(" · ")
        })),
        Block::Illustrations(illustrations) => {
            let shown = illustrations.iter().map(|illustration| {
                format!("[img]{PICTURES}/{}[/img]\n[i]{}[/i]", illustration.name, escaped(&illustration.caption))
            });
            shown.collect::<Vec<_>>().join("\n")
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[list]\n{}[/list]", items.map(|item| format!("[*]{item}\n")).collect::<String>())
}

fn line(line: &Line) -> String {
    if line.strong { format!("[b]{}[/b]", escaped(&line.text)) } else { escaped(&line.text) }
}

/// BBCode has no escape that all forums share, but none reads a tag whose bracket is followed by a zero-width space.
fn escaped(text: &str) -> String {
    text.replace('[', "[\u{200b}").replace('<', "<\u{200b}")
}
