//! The report as one web page, with its pictures inside it and no script.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use battle::overlay::{Colour, Livery};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Block, Illustration, Line, Report};

pub(super) fn page(report: &Report) -> String {
    let sections = report.blocks.iter().enumerate().filter_map(|(index, block)| match block {
        Block::Section(title) => Some((index, title)),
        _ => None,
    });
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                title { (report.title) }
                style { (PreEscaped(Colour::style_sheet())) (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    p.kicker { "Battle report" }
                    h1 dir="auto" { (report.title) }
                    @if !report.summary.is_empty() { p.summary { (report.summary) } }
                    nav { @for (index, title) in sections { a href={ "#part-" (index) } { (title) } } }
                }
                main { @for (index, one) in report.blocks.iter().enumerate() { (block(index, one)) } }
                footer { "Written by brikscope, an unofficial companion for BrikWars." }
            }
        }
    };
    page.into_string()
}

fn block(index: usize, block: &Block) -> Markup {
    match block {
        Block::Section(title) => html! { h2 id={ "part-" (index) } { (title) } },
        Block::Subsection(title) => html! { h3 { (line(title)) } },
        Block::Paragraph(text) => html! { p.sided[text.side.is_some()] dir="auto" { (line(text)) } },
        Block::Table { head, rows } => html! {
            div.table {
                table {
                    thead { tr { @for title in head { th { (title) } } } }
                    tbody { @for row in rows { tr { @for cell in row { td { (line(cell)) } } } } }
                }
            }
        },
        Block::Illustrations(pictures) => {
            let is_pair = pictures.iter().any(|one| one.name.ends_with("before.jpg"));
            html! { div.figures.pair[is_pair] { @for one in pictures { (illustration(one)) } } }
        }
    }
}

fn line(line: &Line) -> Markup {
    let corners =
        |side: Livery| side.emblem.corners().iter().map(|[x, y]| format!("{x:.2},{:.2} ", -y)).collect::<String>();
    html! {
        @if let Some(side) = line.side {
            svg viewBox="-1.5 -1.5 3 3" aria-hidden="true" { polygon points=(corners(side)) fill=(side.colour) {} }
        }
        (line.text)
    }
}

fn illustration(picture: &Illustration) -> Markup {
    let kind = if picture.name.ends_with("png") { "png" } else { "jpeg" };
    html! {
        figure {
            img src={ "data:image/" (kind) ";base64," (STANDARD.encode(&picture.bytes)) } alt=(picture.caption);
            figcaption { (picture.caption) }
        }
    }
}
