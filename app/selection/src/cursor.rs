//! The keyboard's pointer on the table. It goes through the targets or steps across the ground, and clicks there.

use rules::{Answer, Form, Ground, Piece, PieceId, Target};
use serde::{Deserialize, Serialize};
use tabletop::{Degrees, Inches, Point};

use crate::{Aiming, Effect, Mode, PlayState, Pointer, Selection, clicks};

/// What a key does with the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CursorKey {
    /// On to the next nearest target.
    NextTarget,
    /// Back to the one before.
    PreviousTarget,
    /// So far across the table, this way. With a piece selected and nothing aimed, it starts a move.
    Step(Degrees, Inches),
    /// A click where it is.
    Click,
    /// The mouse takes over.
    Leave,
}

impl PlayState {
    /// Where the keyboard points, if it does.
    pub fn cursor(&self) -> Option<Pointer> {
        self.cursor
    }

    /// The targets that the cursor goes through, nearest first: the legal ones, or else all.
    pub fn cursor_targets(&self) -> Vec<PieceId> {
        let has_legal = self.info.has_legal_target();
        let targets = self.info.targets.iter().filter(|target| !has_legal || target.view.objections.is_empty());
        targets.map(|target| target.view.piece).collect()
    }

    /// The spot that a step would start from; none if nothing in hand wants a spot.
    pub fn cursor_origin(&self) -> Option<Point> {
        let middle = self.game().settings().table.centre();
        let usual = match (&self.mode, self.question()) {
            (Mode::Proposing(proposal), _) => match proposal.orders.first().map(|order| (order.target, order.to))? {
                (Some(Target::Spot(spot)), _) => spot,
                (_, to) => to?.pose.at,
            },
            (_, Some(question)) => match (&question.form, &question.default) {
                (Form::Spot, &Answer::Spot(spot)) => spot,
                _ => return None,
            },
            _ if self.battle.pending().is_some() => return None,
            (Mode::Selected(selection), _) => {
                selection.lead().and_then(|it| self.game().piece(it)?.at()).unwrap_or(middle)
            }
            (Mode::Placing(_), _) => middle,
            (Mode::Rest, _) => self.tool.map(|_| middle)?,
        };
        Some(self.cursor.and_then(|cursor| cursor.spot).unwrap_or(usual))
    }
}

pub(crate) fn press(play: &mut PlayState, key: CursorKey) {
    match key {
        CursorKey::NextTarget | CursorKey::PreviousTarget => {
            let mut targets = play.cursor_targets();
            if targets.is_empty() {
                let notice = "there is no target now: W picks the next piece, and Shift+Tab the buttons";
                return play.effects.push(Effect::Tell(notice.to_owned()));
            }
            if key == CursorKey::PreviousTarget {
                targets.reverse();
            }
            let pointed = play.cursor.and_then(|cursor| cursor.piece);
            let next = targets.iter().skip_while(|&&target| Some(target) != pointed).nth(1).or(targets.first());
            play.cursor = next.map(|&target| Pointer::on(play.game(), target));
        }
        CursorKey::Step(heading, length) => step(play, heading, length),
        CursorKey::Click => {
            if let Some(pointer) = play.cursor {
                clicks::click(play, &pointer, false);
            }
        }
        CursorKey::Leave => play.cursor = None,
    }
}

fn step(play: &mut PlayState, heading: Degrees, length: Inches) {
    if let Mode::Selected(selection @ Selection { aiming: None, .. }) = &play.mode
        && play.tool.is_none()
    {
        if selection.lead().and_then(|lead| play.game().piece(lead)).is_none_or(|lead: &Piece| !lead.is_alive()) {
            return;
        }
        play.enter(Mode::Selected(Selection { aiming: Some(Aiming::Move), ..selection.clone() }));
    }
    let Some(from) = play.cursor_origin() else { return };
    let (to, table) = (from.stepped(heading, length), play.game().settings().table);
    let within = |at: Inches, most: Inches| at.max(Inches::ZERO).min(most).rounded();
    let ground = Point { x: within(to.x, table.width), y: within(to.y, table.depth), z: Inches::ZERO };
    let under = play.game().terrain().iter().filter(|(_, terrain)| terrain.outline.contains(ground));
    let top = under.max_by(|a, b| a.1.height.0.total_cmp(&b.1.height.0));
    let bearing = top.filter(|(_, terrain)| matches!(terrain.ground, Ground::Hill | Ground::Building));
    let spot = bearing.map_or(ground, |(_, terrain)| ground.at_height(terrain.height));
    let pointer =
        Pointer { ground: Some(ground), spot: Some(spot), terrain: top.map(|(&id, _)| id), ..Pointer::default() };
    match &mut play.mode {
        // An aim that is on a card follows the arrows at once.
        Mode::Proposing(proposal) if !proposal.is_move() => {
            proposal.retarget(spot.into());
            proposal.at_token = false;
        }
        _ => play.cursor = Some(pointer),
    }
}
