//! Follows a battle's untagged pieces: tells the follower what the game knows, and the battle what the follower saw.

use std::collections::BTreeMap;

use battle::{Battle, Binding, Lead, Observation, SourceKind, Suspicion};
use calibration::{Camera, Table};
use changes::{Body, Doubt, FollowId, Followed, Follower, Prospects, Shape, Sight, State};
use rules::{Piece, PieceId, Placement};
use tabletop::{Inches, Outline, Pose, Presence, Sighting, TableSize};
use vision::{Frame, Report};

use crate::sizes::tops;

/// How exact a place is that the players give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointing {
    /// They click on the picture.
    Clicked,
    /// They type it, and it stands as typed until the piece moves.
    Typed,
}

pub(crate) struct Following {
    follower: Follower,
    table: TableSize,
    pointing: Pointing,
    /// Each piece's place in the log when the follower was last told of it, and whether it was pinned.
    told: BTreeMap<PieceId, (Placement, bool)>,
    /// Where some models are in the first picture, whatever the log has since done with their pieces.
    pub(crate) starts: BTreeMap<PieceId, Placement>,
    /// Whether the models have been laid out afresh, so that they stand where the log has them.
    was_packed: bool,
    tagged: Vec<(Binding, Shape)>,
    tops: Vec<(Outline, Inches)>,
    round: u32,
}

impl Following {
    pub(crate) fn new(table: TableSize, pointing: Pointing) -> Self {
        let (follower, (told, starts)) = (Follower::new(table), Default::default());
        Self {
            follower,
            table,
            pointing,
            told,
            starts,
            was_packed: false,
            tagged: Vec::new(),
            tops: Vec::new(),
            round: 0,
        }
    }

    pub(crate) fn table(&self) -> TableSize {
        self.table
    }

    pub(crate) fn follower(&self) -> &Follower {
        &self.follower
    }

    /// Takes in whom to follow, who has been pointed out, and what is expected of each.
    pub(crate) fn follow_game(&mut self, battle: &Battle) {
        let (game, leads) = (battle.game(), battle.leads().collect::<Vec<_>>());
        let mut told = std::mem::take(&mut self.told);
        let mut clicks = Vec::new();
        for lead in &leads {
            let (id, now) = (lead.piece.id, (lead.logged, lead.is_pinned));
            let prospects = prospects(battle, lead.piece, &leads);
            self.follower.expect(FollowId(id.0), prospects);
            self.told.insert(id, now);
            let place = match told.remove(&id) {
                None if self.was_packed => lead.logged,
                None => self.starts.remove(&id).unwrap_or_else(|| battle.model_place(lead)),
                Some(before) if before != now && battle.is_pointed_out(lead) => lead.logged,
                Some(_) => continue,
            };
            let mut click = changes::Piece::clicked(FollowId(id.0), place.pose, shape(lead.piece));
            if self.pointing == Pointing::Typed && place.error == Inches::ZERO {
                click.error = Inches::ZERO;
            }
            // A piece may be put on the map ahead of its model.
            clicks.push(changes::Piece { prospects, is_there: false, ..click });
        }
        told.into_keys().for_each(|id| self.follower.forget(FollowId(id.0)));
        self.follower.place(clicks);
        self.was_packed = battle.is_packed();
        self.tagged = battle.tags().bindings().filter_map(|&tie| Some((tie, shape(game.piece(tie.piece)?)))).collect();
        self.tops = tops(game);
        self.round = game.turn().round;
    }

    /// Takes in the first camera's frame, of which the tracker made `report`.
    pub(crate) fn watch(&mut self, frame: &Frame, camera: &Camera, report: &Report, table: &Table, kind: SourceKind) {
        let mut tagged = Body::of_tags(&report.sightings, table);
        for (binding, shape) in &self.tagged {
            let is_its_tag = |tag: &&Sighting| tag.id == binding.tag && tag.presence != Presence::Gone;
            let body = |tag: &Sighting| Body::new(Pose { at: tag.pose.point(binding.offset), ..tag.pose }, *shape);
            tagged.extend(report.sightings.iter().find(is_its_tag).map(body));
        }
        let is_still = (kind == SourceKind::Video).then_some(report.still);
        self.follower.watch(&Sight { frame, camera, is_still, tagged: &tagged, tops: &self.tops });
    }

    /// What is known of each piece. Unless the table `is_in_view`, all are only remembered.
    pub(crate) fn observations(&self, is_in_view: bool) -> Vec<Observation> {
        let observation = |Followed { id, pose, error, state, doubt }| Observation {
            presence: match state {
                State::Standing | State::Toppled if is_in_view => Presence::Seen,
                State::Gone => Presence::Gone,
                _ => Presence::Remembered,
            },
            suspicion: match doubt {
                _ if state == State::Toppled => Some(Suspicion::Toppled),
                Some(Doubt::Swapped(other)) => Some(Suspicion::Swapped(PieceId(other.0))),
                Some(Doubt::Elsewhere) => Some(Suspicion::Elsewhere),
                None => None,
            },
            ..Observation::at_rest(PieceId(id.0), Placement { pose, error }, self.round)
        };
        self.follower.pieces().map(observation).collect()
    }
}

fn shape(piece: &Piece) -> Shape {
    piece.hull().map_or(Shape::MINIFIG, Shape::Hull)
}

/// Pieces are of one squad here if it would make no difference to the game which of them is which.
fn prospects(battle: &Battle, piece: &Piece, leads: &[Lead<'_>]) -> Prospects {
    let game = battle.game();
    let is_alike = |other: &Piece| {
        (other.side, &other.squad, &other.design, other.condition)
            == (piece.side, &piece.squad, &piece.design, piece.condition)
            && other.marks == piece.marks
    };
    let usual = Prospects::default();
    Prospects {
        squad: leads.iter().find(|lead| is_alike(lead.piece)).map(|first| first.piece.id.0),
        allowance: battle.referee().piece_info(game, piece.id).move_left.unwrap_or(usual.allowance),
        has_turn: game.turn().side.is_none_or(|side| piece.side == Some(side)),
    }
}

/// Where the minifig stands that shows at `pixel` of a battle's picture, be that its head or its feet.
pub fn feet_at(battle: &Battle, picture: &crate::Picture, pixel: calibration::Pixel) -> Option<tabletop::Point> {
    changes::feet_at(&picture.frame, picture.camera.as_ref()?, pixel, &tops(battle.game()))
}
