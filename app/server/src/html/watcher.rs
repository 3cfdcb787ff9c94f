//! The parts of a watcher's page round the table.

use maud::html;
use selection::{Headline, SideScore, WatchView};

use super::{Parts, parts, svg};

pub(crate) fn watcher(view: &WatchView) -> Parts {
    let top = html! {
        h1 { @if view.side.is_some() { (svg::emblem(view.side)) } span { (view.turn) } }
        ul.score {
            @for SideScore { side, name, left, all } in &view.score {
                li { (svg::emblem(Some(*side))) span.name { (name) } " " b { (left) } span.muted { " of " (all) } }
            }
        }
    };
    let headline = html! {
        @if let Some(Headline { title, ink, line }) = &view.headline {
            .banner { @if !title.is_empty() { h2.(ink.as_ref()) { (title) } } p { (line) } }
        }
    };
    parts([("top", top), ("headline", headline), ("bar", html! { p { (view.last_line) } })])
}
