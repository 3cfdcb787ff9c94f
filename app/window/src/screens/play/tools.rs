//! The tools of the bottom bar. Each has a card, and its own meaning for clicks on the table.

mod blast;
mod ruler;
mod terrain;

use battle::overlay::Overlay;
use egui::Ui;

use super::controls::Control;
use super::desk::{Desk, Request};
use super::mode::Mode;
use super::pointer::Pointer;
use super::{cards, parts};
use crate::{theme, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tool {
    Ruler,
    Blast,
    Terrain,
    Anything,
}

/// Every tool's settings, which last from one use to the next.
#[derive(Default)]
pub(super) struct Kit {
    ruler: ruler::Ruler,
    blast: blast::Blast,
    terrain: terrain::Brush,
    /// Do anything's line, which becomes the caption of the next thing done.
    caption: String,
}

impl Kit {
    /// Forgets whatever was half done.
    pub(super) fn put_down(&mut self) {
        self.ruler = ruler::Ruler::default();
        self.terrain.put_down();
    }

    pub(super) fn take_caption(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.caption)).filter(|caption| !caption.trim().is_empty())
    }

    pub(super) fn click(&mut self, tool: Tool, desk: &Desk<'_>, pointer: &Pointer) {
        match tool {
            Tool::Ruler => self.ruler.click(pointer),
            Tool::Blast => self.blast.click(desk, pointer),
            Tool::Terrain => self.terrain.click(pointer),
            Tool::Anything => desk.select(pointer.piece.into_iter().collect()),
        }
    }

    pub(super) fn stroke(&mut self, tool: Tool, desk: &Desk<'_>, from: &Pointer, to: &Pointer) {
        match tool {
            Tool::Terrain => self.terrain.stroke(desk, from, to),
            _ => self.ruler = ruler::Ruler::between(from, to),
        }
    }

    pub(super) fn draw_stroke(&self, tool: Tool, overlay: &mut Overlay, desk: &Desk<'_>, from: &Pointer, to: &Pointer) {
        match tool {
            Tool::Terrain => self.terrain.draw_stroke(overlay, desk, from, to),
            _ => ruler::Ruler::between(from, to).draw(overlay, desk, to),
        }
    }

    /// Draws the tool in hand. The printed blast token has its rings even with none.
    pub(super) fn draw(&mut self, overlay: &mut Overlay, desk: &Desk<'_>, pointer: &Pointer) {
        if *desk.mode != Mode::Rest || desk.battle.pending().is_some() {
            return;
        }
        match desk.tool {
            Some(Tool::Ruler) => self.ruler.draw(overlay, desk, pointer),
            Some(Tool::Blast) => self.blast.draw(overlay, desk, pointer.spot.or(desk.standing.token)),
            Some(Tool::Terrain) => self.terrain.draw(overlay, desk, pointer),
            Some(Tool::Anything) => {}
            None => self.blast.draw(overlay, desk, desk.standing.token),
        }
    }

    pub(super) fn card(&mut self, tool: Tool, ui: &mut Ui, desk: &Desk<'_>) {
        if parts::header(ui, Control::Tool(tool).name(), "Put the tool down") {
            desk.ask(Request::Use(Control::Tool(tool)));
        }
        match tool {
            Tool::Ruler => self.ruler.card(ui, desk),
            Tool::Blast => self.blast.card(ui, desk),
            Tool::Terrain => self.terrain.card(ui, desk),
            Tool::Anything => self.anything(ui, desk),
        }
    }

    fn anything(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        widgets::text_box(ui, "Caption", "My hero throws the truck…", &mut self.caption, f32::INFINITY);
        widgets::note(ui, "Say your line, or let it be the caption of the next thing you do here.");
        match desk.mode.pieces().first() {
            Some(&piece) => {
                ui.horizontal(|ui| {
                    parts::portrait(ui, desk, piece, 32.0);
                    ui.add(egui::Label::new(theme::strong(desk.game.name(piece))).truncate());
                });
                if let count @ 2.. = desk.mode.pieces().len() {
                    widgets::note(ui, format!("Change sides takes all {count} that are selected."));
                }
            }
            None => drop(ui.label(theme::strong("Click a piece, or:").color(theme::ACCENT))),
        }
        let line = self.caption.trim();
        parts::row(ui, |ui| {
            for offer in &desk.advice.by_hand {
                if !cards::offer_button(ui, desk, offer) {
                    continue;
                }
                if offer.order.verb == "say" && !line.is_empty() {
                    desk.declare(vec![offer.order.clone().option("text", line)]);
                } else {
                    desk.take(offer);
                }
            }
        });
    }
}
