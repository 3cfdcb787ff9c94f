//! How pieces are tied to tags, and why a tag may not be read.

use battle::{Battle, Binding, Whereabouts};
use rules::{Mount, Piece, PieceId};
use selection::formation;
use tabletop::{Inches, Offset, Outline, Presence, Sighting, TagId};

/// The width of a squad that shares one tag.
const THREE_ABREAST: Inches = Inches(4.5);

/// The free tags in `area`, from left to right.
pub(super) fn free_tags(battle: &Battle, area: &Outline) -> Vec<Sighting> {
    let mut tags = battle.unbound_tags();
    tags.retain(|tag| area.contains(tag.pose.at));
    tags.sort_by(|a, b| a.pose.at.x.0.total_cmp(&b.pose.at.x.0));
    tags
}

/// Those of `pieces` that a new tag is meant for: the ones without any, or else the ones whose tag is not in view.
pub(super) fn in_need<'a>(battle: &Battle, pieces: &[&'a Piece]) -> Vec<&'a Piece> {
    let those = |test: &dyn Fn(PieceId) -> bool| pieces.iter().copied().filter(|piece| test(piece.id)).collect();
    let choices: [Vec<&Piece>; 3] = [
        those(&|piece| battle.tags().binding(piece).is_none()),
        those(&|piece| battle.whereabouts(piece) != Whereabouts::Seen),
        those(&|_| pieces.len() == 1),
    ];
    choices.into_iter().find(|choice| !choice.is_empty()).unwrap_or_default()
}

/// Ties a whole squad to one tag, as a block of three abreast where a single figure would stand.
pub(super) fn shared(battle: &Battle, pieces: &[&Piece], tag: TagId, mount: Mount) -> Vec<Binding> {
    let tie = |(piece, place): (&&Piece, Offset)| {
        let alone @ Binding { offset, .. } = battle.tie(piece, tag, mount);
        let ahead = if mount == Mount::Before { offset.ahead - place.ahead } else { offset.ahead + place.ahead };
        Binding { offset: Offset { ahead, left: offset.left + place.left, ..offset }, ..alone }
    };
    pieces.iter().zip(formation::ranks(pieces, THREE_ABREAST)).map(tie).collect()
}

/// How a piece stands with the camera.
pub(super) struct TagStatus {
    pub(super) words: String,
    /// What most likely keeps its tag from being read.
    pub(super) cause: Option<&'static str>,
    /// Whether the program knows where it is.
    pub(super) is_known: bool,
}

pub(super) fn status(battle: &Battle, piece: &Piece) -> TagStatus {
    let is_known = piece.placement.is_some();
    let Some(binding) = battle.tags().binding(piece.id) else {
        let words = match battle.whereabouts(piece.id) {
            Whereabouts::Seen => "followed, no tag".to_owned(),
            other => selection::words::whereabouts(other),
        };
        return TagStatus { words, cause: None, is_known };
    };
    let sighting = battle.sightings().find(|sighting| sighting.id == binding.tag);
    let cause =
        (sighting.map(|it| it.presence) != Some(Presence::Seen)).then(|| likely_cause(battle, binding, sighting));
    let words = format!("tag {}{}", binding.tag, if cause.is_some() { ", not seen" } else { "" });
    TagStatus { words, cause, is_known }
}

fn likely_cause(battle: &Battle, binding: &Binding, last: Option<&Sighting>) -> &'static str {
    use calibration::Legibility::{Hopeless, Marginal, OutOfView};
    let legibility = || {
        let (table, at) =
            (&battle.rig()?.table, last.map(|it| it.pose.at).or(battle.game().piece(binding.piece)?.at())?);
        Some(battle.camera()?.legibility(at, table.tag_size(binding.tag)?, table.family()))
    };
    match (legibility(), last.map(|sighting| sighting.presence)) {
        _ if battle.rig().is_none_or(|rig| rig.cameras.is_empty()) => "No camera is set up.",
        (_, Some(Presence::Doubled)) => "Its tag is in view twice: take the spare away.",
        (Some(OutOfView), _) => "It is at or beyond the edge of the picture.",
        (_, Some(Presence::Gone)) => "Its spot is empty: it was picked up, or its tag fell off.",
        (Some(Hopeless | Marginal), _) => {
            "Its tag is small in the picture there, so a little cover is enough to hide it."
        }
        (_, Some(_)) => "Something hides its tag: the figure itself, a wall or a hand.",
        (_, None) => "Its tag may be hidden, shiny, or cut or written on inside its white margin.",
    }
}
