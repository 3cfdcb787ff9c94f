//! The column on the right: one card for whatever is in hand.

mod briefing;
mod dice;
mod figures;
mod pending;
mod piece;
mod proposal;
mod result;
mod score;

use battle::overlay::{Overlay, Sight};
use battle::{Battle, Command, Transaction};
use egui::{Area, Context, Id, Rect, ScrollArea, Ui, UiBuilder, pos2, vec2};
use rules::{Answer, Need, PieceId, Question};

use super::desk::Desk;
use super::mode::{Mode, Selection};
use super::panels::Panel;
use super::tools::Kit;
pub(super) use piece::offer_button;

use super::parts;
use crate::{theme, widgets, words};

/// The width of the column, margins included.
pub(super) const COLUMN: f32 = 330.0;
const MARGIN: f32 = 10.0;

/// What has been typed or ticked on a card, and not yet sent.
#[derive(Default)]
pub(super) struct Drafts {
    /// The faces typed so far, once the players have chosen to type them.
    faces: Option<String>,
    /// The answer to a question, as it stands.
    answer: Option<Answer>,
    /// The pieces ticked in answer to a question, or on a result's checklist.
    chosen: Option<Vec<PieceId>>,
    scope: figures::Scope,
    /// Whether the action's dice have been left to the program.
    rolling: bool,
}

impl Drafts {
    pub(super) fn clear(&mut self) {
        *self = Self::default();
    }

    /// Whether faces have been typed that are not yet sent.
    pub(super) fn has_faces(&self) -> bool {
        self.faces.as_ref().is_some_and(|typed| !typed.trim().is_empty())
    }

    /// Takes note of a command that is about to run.
    pub(super) fn note(&mut self, command: &Command) {
        match command {
            Command::RollForMe => self.rolling = true,
            Command::Declare(_) | Command::Cancel | Command::Undo => self.clear(),
            Command::Answer(Answer::Faces(_)) => self.faces = Some(String::new()),
            Command::Answer(_) => (self.answer, self.chosen) = (None, None),
            _ => {}
        }
    }

    /// Whether the pending action waits for dice that were left to the program.
    pub(super) fn rolls_itself(&mut self, battle: &Battle) -> bool {
        let need = battle.pending().and_then(|pending| pending.progress.need.as_ref());
        self.rolling &= need.is_some();
        self.rolling && matches!(need, Some(Need::Rolls(_)))
    }

    /// The pieces picked for `question`, which start as its default.
    pub(super) fn chosen(&mut self, question: &Question) -> &mut Vec<PieceId> {
        self.chosen.get_or_insert_with(|| {
            if let Answer::Pieces(usual) = &question.default { usual.clone() } else { Vec::new() }
        })
    }

    /// Lights up the pieces picked for a question.
    pub(super) fn draw(&self, overlay: &mut Overlay, desk: &Desk<'_>) {
        let chosen = self.chosen.iter().flatten().filter(|_| desk.battle.pending().is_some());
        for piece in chosen.filter_map(|&piece| desk.game.piece(piece)) {
            overlay.target(piece, Sight::Caught, &piece.name);
        }
    }
}

/// Shows the cards over the right of `room`.
pub(super) fn column(
    context: &Context,
    room: Rect,
    desk: &Desk<'_>,
    result: Option<&Transaction>,
    kit: &mut Kit,
    drafts: &mut Drafts,
) {
    if desk.panel == Some(Panel::Help) {
        return super::panels::help(context, room, desk);
    }
    let corner = pos2(room.right() - COLUMN + MARGIN, room.top() + MARGIN);
    let size = vec2(COLUMN - 2.0 * MARGIN, room.height() - 2.0 * MARGIN);
    let cards = Area::new(Id::unique("cards")).fixed_pos(corner).constrain(false).fade_in(false).show(context, |ui| {
        ui.scope_builder(UiBuilder::new().max_rect(Rect::from_min_size(corner, size)), |ui| {
            // The bar stays in sight, since it is the only sign that a card goes on below.
            ui.spacing_mut().scroll.dormant_handle_opacity = 0.5;
            let scroll = ScrollArea::vertical().max_height(size.y).min_scrolled_height(0.0);
            scroll
                .id_salt((std::mem::discriminant(desk.mode), desk.panel, desk.tool))
                .show(ui, |ui| stack(ui, desk, result, kit, drafts));
        });
    });
    let is_at_rest = *desk.mode == Mode::Rest && desk.tool.is_none() && desk.panel.is_none() && !desk.looks.television;
    let has_room = cards.response.rect.bottom() + score::height(desk.game) < room.bottom();
    if is_at_rest && has_room && desk.battle.pending().is_none() && desk.game.turn().round > 0 {
        score::show(context, room, desk.game);
    }
}

fn stack(ui: &mut Ui, desk: &Desk<'_>, result: Option<&Transaction>, kit: &mut Kit, drafts: &mut Drafts) {
    let is_aiming = matches!(desk.mode, Mode::Selected(Selection { intent: Some(_), .. }));
    match (desk.panel, desk.mode, desk.battle.pending(), desk.tool) {
        (Some(panel), ..) => card(ui, |ui| panel.show(ui, desk)),
        (_, Mode::Proposing(proposal), ..) => card(ui, |ui| proposal::show(ui, desk, proposal, drafts)),
        (_, _, Some(pending), _) => card(ui, |ui| pending::show(ui, desk, pending, drafts)),
        (_, Mode::Placing(groups), ..) => card(ui, |ui| placing(ui, desk, groups)),
        (_, Mode::Selected(selection), ..) if is_aiming => card(ui, |ui| piece::aiming(ui, desk, selection)),
        // Across the room, the odds and the outcome on the table say enough, and a card would only cover it.
        (_, Mode::Selected(_), _, None) if desk.looks.television => {}
        (_, Mode::Selected(selection), _, None) => card(ui, |ui| piece::show(ui, desk, selection, drafts)),
        (.., tool) => {
            result
                .into_iter()
                .filter(|_| !desk.looks.television)
                .for_each(|result| card(ui, |ui| result::show(ui, desk, result, drafts)));
            match tool {
                Some(tool) => card(ui, |ui| kit.card(tool, ui, desk)),
                None => briefing::show(ui, desk),
            }
        }
    }
}

fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    theme::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

fn placing(ui: &mut Ui, desk: &Desk<'_>, groups: &[Vec<PieceId>]) {
    let Some((group, rest)) = groups.split_first() else { return };
    if parts::header(ui, &format!("Click where {} goes", words::group(desk.game, group)), "Stop placing") {
        desk.enter(Mode::Rest);
    }
    ui.horizontal(|ui| {
        let side = group.first().and_then(|&piece| desk.game.piece(piece)?.side);
        widgets::emblem(ui, side);
        widgets::note(ui, format!("{}: {}", words::side(desk.game, side), words::names(desk.game, group)));
    });
    parts::row(ui, |ui| {
        if group.len() > 1 && ui.button("One by one").clicked() {
            desk.enter(Mode::Placing(group.iter().map(|&piece| vec![piece]).chain(rest.iter().cloned()).collect()));
        }
        if !rest.is_empty() {
            if ui.button("Skip").clicked() {
                desk.enter(Mode::Placing(rest.to_vec()));
            }
            ui.label(theme::muted(format!("{} more after this", rest.len())));
        }
    });
}
