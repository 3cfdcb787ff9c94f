//! The tools. Each has a card, and its own meaning for clicks on the table.

mod anything;
pub(crate) mod blast;
pub(crate) mod objectives;
pub(crate) mod pasted_orders;
pub(crate) mod ruler;
pub(crate) mod terrain;

use serde::{Deserialize, Serialize};

pub use objectives::GoalKind;
pub use terrain::BrushMode;

use crate::card_parts::{Block, header};
use crate::{Intent, Mode, PlayState, Pointer};

/// Something to work on the table with, in place of the pieces' own orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    /// Measures between pieces or spots.
    Ruler,
    /// Shows any blast's rings, and sets it off.
    Blast,
    /// Draws, breaches and changes terrain.
    Terrain,
    /// Sets what the battle is fought for.
    Objectives,
    /// Settles whatever the rules never thought of.
    Anything,
    /// Takes a remote player's orders as text.
    Orders,
}

impl Tool {
    /// What its button and its card are called.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ruler => "Ruler",
            Self::Blast => "Blast",
            Self::Terrain => "Terrain",
            Self::Objectives => "Objectives",
            Self::Anything => "Do anything",
            Self::Orders => "Pasted orders",
        }
    }
}

/// Every tool's settings, which last from one use to the next.
#[derive(Default)]
pub(crate) struct ToolState {
    pub(crate) ruler: ruler::Ruler,
    pub(crate) blast: blast::BlastTool,
    pub(crate) orders: pasted_orders::PastedOrders,
    pub(crate) brush: terrain::Brush,
    pub(crate) objectives: objectives::ObjectiveTool,
    /// Do anything's line, which becomes the caption of the next thing done.
    pub(crate) caption: String,
}

impl ToolState {
    /// Forgets whatever was half done.
    pub(crate) fn put_down(&mut self) {
        self.ruler = ruler::Ruler::default();
        self.brush.picked = None;
    }
}

pub(crate) fn click(play: &mut PlayState, tool: Tool, pointer: &Pointer) {
    match (tool, pointer.spot) {
        (Tool::Ruler, _) => play.tools.ruler.click(pointer),
        (Tool::Blast, Some(spot)) => play.enter(play.tools.blast.proposal(spot, false)),
        (Tool::Blast, None) | (Tool::Orders, _) => {}
        (Tool::Terrain, _) => play.tools.brush.picked = pointer.terrain,
        (Tool::Objectives, _) => objectives::add(play, pointer),
        (Tool::Anything, _) => play.enter(Mode::select(Vec::from_iter(pointer.piece))),
    }
}

pub(crate) fn card(play: &PlayState, tool: Tool) -> Vec<Block> {
    let mut card = vec![header(tool.name(), "Put the tool down", Intent::ToggleTool(tool))];
    card.extend(match tool {
        Tool::Ruler => play.tools.ruler.card(play),
        Tool::Blast => play.tools.blast.card(play),
        Tool::Terrain => play.tools.brush.card(play),
        Tool::Orders => play.tools.orders.card(play),
        Tool::Objectives => objectives::card(play),
        Tool::Anything => anything::card(play),
    });
    card
}
