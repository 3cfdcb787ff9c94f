//! The parts of a watcher's page round the table.

use maud::html;
use rules::Game;
use selection::{Headline, WatchView};

use super::{Parts, parts, svg};

pub(crate) fn watcher(game: &Game, view: &WatchView) -> Parts {
    let top = html! {
        h1 { @if view.side.is_some() { (svg::emblem(game, view.side)) } span { (view.turn) } }
        ul.score {
            @for team in &view.score {
                @let (left, all) = team.head_count();
                li {
                    @for side in &team.sides { (svg::emblem(game, Some(side.side))) }
                    span.name { (team.name) } " "
                    @if let Some(points) = team.points {
                        b { (points) " pts" } span.muted { " · " (left) " of " (all) }
                    } @else {
                        b { (left) } span.muted { " of " (all) }
                    }
                }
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
