//! The parts of a seat's page round the table.

use maud::{Markup, html};
use rules::SideId;
use selection::{DisplayOptions, Intent, Mode, PlayState, RosterRow, SeatView, Tool, words};

use super::blocks::BlockPainter;
use super::{Control, Controls, Parts, parts, svg};
use crate::pictures::Scenery;

/// So many of a squad's portraits fit in its row.
const MOST_PORTRAITS: usize = 3;

pub(crate) fn seat(
    side: SideId,
    play: &PlayState,
    view: &SeatView,
    scenery: &Scenery,
    takes_photographs: bool,
) -> (Parts, Controls) {
    let mut painter = BlockPainter { game: play.game(), scenery, controls: Controls::default() };
    let top = html! {
        .call.called[view.is_called] {
            .names { h1 { (view.call) } p { (view.turn) } }
            p.own { "You are " b { (words::side(play.game(), Some(side))) } }
            (svg::emblem(play.game(), Some(side)))
        }
    };
    let (tools, sheet, bar) =
        (tools(&mut painter, play), sheet(&mut painter, play, view, takes_photographs), bar(&mut painter, play, view));
    (parts([("top", top), ("tools", tools), ("sheet", sheet), ("bar", bar)]), painter.controls)
}

/// How this phone shows the table.
fn tools(painter: &mut BlockPainter<'_>, play: &PlayState) -> Markup {
    let options = play.options();
    html! {
        @if painter.scenery.camera.is_some() {
            (painter.chip("Map", options.map, Intent::Display(DisplayOptions { map: !options.map, ..options })))
        }
        (painter.chip("Names", options.names, Intent::Display(DisplayOptions { names: !options.names, ..options })))
        button.chip data-control=(painter.controls.add(Control::TurnView)) aria-label="Turn the view" { "↻" }
    }
}

fn sheet(painter: &mut BlockPainter<'_>, play: &PlayState, view: &SeatView, takes_photographs: bool) -> Markup {
    html! {
        @for card in &view.cards { article.card { (painter.blocks(card)) } }
        @for row in &view.roster { (roster_row(painter, row)) }
        @if !view.orders.is_empty() {
            .group.row { @for order in &view.orders { (painter.button(order)) } }
        }
        @if takes_photographs && !view.roster.is_empty() {
            .group.row { button data-photo="next" { "Send a photo of the table" } }
        }
        @if !view.menu.is_empty() {
            details { summary { "Other orders" } .group.row { @for order in &view.menu { (painter.button(order)) } } }
        }
        @if !view.roster.is_empty() {
            @for (_, line) in play.summary().recent.iter().rev() { p.small.muted { (line) } }
        }
    }
}

fn roster_row(painter: &mut BlockPainter<'_>, row: &RosterRow) -> Markup {
    html! {
        button.roster.waiting[row.is_waiting] data-control=(painter.press(row.intent.clone())) {
            span.portraits { @for &piece in row.members.iter().take(MOST_PORTRAITS) { (painter.portrait(piece, "portrait")) } }
            span.names { b { (row.name) } " " span { (row.state) } }
        }
    }
}

fn bar(painter: &mut BlockPainter<'_>, play: &PlayState, view: &SeatView) -> Markup {
    let is_busy = play.battle().pending().is_some() || matches!(play.mode(), Mode::Proposing(_));
    html! {
        @if !is_busy {
            button data-control=(painter.press(Intent::ToggleTool(Tool::Ruler))) aria-pressed=(play.tool().is_some()) { "Ruler" }
        }
        @if !is_busy || view.thumb.is_empty() { button data-photo="close-up" { "Close-up" } }
        @for button in &view.thumb { (painter.button(button)) }
    }
}
