//! The pages' painter: views as HTML, in which whatever players have typed is escaped.

mod blocks;
mod controls;
mod seat;
mod svg;
mod watcher;

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, html};

pub(crate) use self::controls::{Control, Controls};
pub(crate) use self::seat::seat;
pub(crate) use self::svg::svg;
pub(crate) use self::watcher::watcher;
use crate::limits::MOST_PHOTOGRAPH_BYTES;
use crate::links::{Guest, Link};

/// HTML, by the id of the element of the [`page`] that it fills.
type Parts = BTreeMap<&'static str, String>;

fn parts<const N: usize>(parts: [(&'static str, Markup); N]) -> Parts {
    parts.into_iter().map(|(id, markup)| (id, markup.into_string())).collect()
}

/// The empty page that a link opens.
pub(crate) fn page(link: &Link) -> Markup {
    let is_seat = link.guest != Guest::Watcher;
    let kind = if is_seat { "seat" } else { "watch" };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover";
                meta name="color-scheme" content="dark";
                title { "brikscope" }
                link rel="icon" href="data:,";
                link rel="stylesheet" href={ "/" (link.secret) "/files/page.css" };
                script type="module" src={ "/" (link.secret) "/files/" (kind) ".js" } {}
            }
            body class=(kind) {
                header #top aria-live="polite" {}
                main #table aria-label="Table" {
                    #stage { img #picture alt="" hidden; #overlay {} }
                    @if is_seat {
                        #tools {}
                        button #fit hidden { "Whole table" }
                    } @else {
                        #headline aria-live="polite" {}
                    }
                }
                @if is_seat {
                    section #sheet {}
                    // Outside the parts, so that a new view cannot drop a photograph that is being taken.
                    @for (id, name) in [("dice", "A photo of the dice"), ("close-up", "A close-up"), ("next", "A photo of the table")] {
                        input id=(id) type="file" accept="image/*" capture="environment" aria-label=(name)
                            data-most-bytes=(MOST_PHOTOGRAPH_BYTES) hidden;
                    }
                }
                footer #bar {}
                p #notice role="status" hidden {}
                p #trouble role="alert" hidden {}
                noscript { "This page needs JavaScript." }
            }
        }
    }
}
