//! Each tag's recent past: where it was last sighted, and whether it has come to rest there.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rules::Game;
use tabletop::{Inches, Pose, Presence, Sighting, TagId};

use crate::reconcile::SMALLEST_TURN;
use crate::{Binding, Marker, Observation};

/// How long a tag lies still before it counts. Less takes a pause in mid-move for its end; more makes players wait.
const SETTLING_TIME: Duration = Duration::from_secs(1);
/// A tag that strays less than this is lying still. Less never settles under a noisy camera.
const TREMOR: Inches = Inches(0.2);

/// How far one frame can be trusted to show pieces at rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// It is one of many, so a piece must be seen to stay.
    Video,
    /// It is a photograph, taken with every hand away.
    Photograph,
}

#[derive(Clone, Default)]
pub(crate) struct TagHistory(BTreeMap<TagId, TagState>);

#[derive(Clone)]
struct TagState {
    latest: Sighting,
    /// Where it has lain since `since`.
    spot: Pose,
    since: Duration,
    is_settled: bool,
    last_round: u32,
}

impl TagHistory {
    /// Takes in a frame's sightings, and says whether anything about any tag changed visibly.
    pub(crate) fn update(&mut self, sightings: &[Sighting], kind: SourceKind, now: Duration, round: u32) -> bool {
        let mut changed = false;
        let reported: BTreeSet<TagId> = sightings.iter().map(|sighting| sighting.id).collect();
        for tag in self.0.values_mut().filter(|tag| !reported.contains(&tag.latest.id)) {
            changed |= tag.latest.presence != Presence::Remembered;
            tag.latest.presence = Presence::Remembered;
        }
        for &sighting in sightings {
            let new =
                TagState { latest: sighting, spot: sighting.pose, since: now, is_settled: false, last_round: round };
            changed |= !self.0.contains_key(&sighting.id);
            let tag = self.0.entry(sighting.id).or_insert_with(|| new.clone());
            let before = (tag.latest.presence, tag.is_settled, tag.spot);
            if sighting.pose.at.plan_distance(tag.spot.at) > TREMOR
                || sighting.pose.heading.away_from(tag.spot.heading) > SMALLEST_TURN
            {
                *tag = TagState { last_round: tag.last_round, ..new };
            }
            if sighting.presence == Presence::Seen {
                tag.is_settled |= kind == SourceKind::Photograph || now.saturating_sub(tag.since) >= SETTLING_TIME;
                tag.last_round = round;
            }
            tag.latest = sighting;
            changed |= before != (tag.latest.presence, tag.is_settled, tag.spot);
        }
        changed
    }

    pub(crate) fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.0.values().map(|tag| &tag.latest)
    }

    /// What a piece's tag says of it, if that has ever been sighted.
    pub(crate) fn observation(&self, game: &Game, binding: &Binding) -> Option<Observation> {
        let TagState { latest, is_settled, last_round, .. } = self.0.get(&binding.tag)?;
        Some(Observation {
            piece: binding.piece,
            placement: binding.placement(game, latest),
            bias: latest.bias,
            presence: latest.presence,
            is_settled: *is_settled,
            last_round: *last_round,
            marker: Some(Marker { tag: binding.tag, pose: latest.pose, offset: binding.offset }),
            suspicion: None,
        })
    }
}
