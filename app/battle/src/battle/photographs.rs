//! Photographs of the table, each of which counts once.

use calibration::Camera;
use rules::{Action, Order, PieceId, Placement, verbs};
use serde::{Deserialize, Serialize};
use tabletop::Sighting;

use crate::reconcile::is_elsewhere;
use crate::record::Record;
use crate::{Battle, CameraRecord, Error, Observation, Origin, Rig, SourceKind};

/// A checksum of a photograph's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PhotographId(pub u64);

/// A photograph that the battle has had.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Photograph {
    /// Which it is.
    pub id: PhotographId,
    /// The still that was kept of it. With none it became a close-up, or was passed over.
    pub still: Option<String>,
    /// Whether it came as the next photograph, and not from the battle's own source.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_accepted: bool,
}

/// Where a picture has the pieces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The tags.
    pub sightings: Vec<Sighting>,
    /// The pieces that have none.
    pub untagged: Vec<Observation>,
}

/// What a new photograph shows.
#[derive(Clone, Debug, PartialEq)]
pub struct NextPhotograph {
    /// The table and cameras from now on.
    pub rig: Rig,
    /// Where it was taken from.
    pub camera: Camera,
    /// The reading of the battle's last picture, so that a battle that has just been opened knows what has moved.
    pub before: Option<Reading>,
    /// Its own.
    pub after: Reading,
    /// The places that the host has given, which outrank it.
    pub mends: Vec<(PieceId, Placement)>,
}

impl Battle {
    /// Whether the battle has had a photograph, in any way.
    pub fn has_photograph(&self, id: PhotographId) -> bool {
        self.ledger.photographs.iter().any(|had| had.id == id)
    }

    /// The last photograph that was taken for the table.
    pub fn latest_photograph(&self) -> Option<&Photograph> {
        self.ledger.photographs.iter().rfind(|had| had.still.is_some())
    }

    /// Whether a photograph shows the table as it was before the latest.
    pub fn is_past_photograph(&self, id: PhotographId) -> bool {
        self.has_photograph(id) && self.latest_photograph().is_some_and(|latest| latest.id != id)
    }

    /// Logs that the battle has had a photograph, with any still of it.
    pub fn log_photograph(&mut self, photograph: Photograph) {
        if let Some(still) = photograph.still.clone() {
            self.log(Record::Camera(CameraRecord::Still(still)));
        }
        self.log(Record::Photograph(photograph));
    }

    /// Takes in a reading of one picture.
    pub fn observe(&mut self, reading: &Reading, kind: SourceKind) {
        self.observe_tags(&reading.sightings, kind);
        self.observe_pieces(&reading.untagged);
    }

    /// Logs the moves that a photograph shows. Any dice that they need are rolled, since they are in the past.
    pub fn follow_photograph(&mut self, next: &NextPhotograph) -> Result<(), Error> {
        if self.pending.is_some() {
            return Err(Error::Invalid("an order is waiting for dice or an answer; finish it first".to_owned()));
        }
        if self.is_packed() {
            return Err(Error::Invalid("the table is packed away; lay it out again first".to_owned()));
        }
        if self.rig() != Some(&next.rig) {
            self.set_rig(next.rig.clone())?;
        }
        self.log(Record::Camera(CameraRecord::Camera(next.camera.clone().into())));
        if let Some(before) = &next.before {
            self.observe(before, SourceKind::Photograph);
            self.settle_moves()?;
        }

        let is_mended = |piece: PieceId| next.mends.iter().any(|&(mended, _)| mended == piece);
        self.tag_history.update(&next.after.sightings, SourceKind::Photograph, self.now(), self.game().turn().round);
        self.untagged.clear();
        for &(piece, _) in &next.mends {
            self.observation(piece).inspect(|seen| self.reconciler.accept(seen));
        }
        let untagged = next.after.untagged.iter().copied().filter(|seen| !is_mended(seen.piece)).collect();
        self.observe(&Reading { untagged, ..next.after.clone() }, SourceKind::Photograph);
        self.settle_moves()?;
        next.mends.iter().try_for_each(|&(piece, to)| self.mend(piece, to))
    }

    /// A move that needs dice holds up the rest.
    fn settle_moves(&mut self) -> Result<(), Error> {
        while self.pending.is_some() {
            self.roll_on(true)?;
            self.reconcile();
        }
        Ok(())
    }

    fn mend(&mut self, piece: PieceId, to: Placement) -> Result<(), Error> {
        let logged = self.piece(piece)?;
        if self.game().turn().has_begun() && logged.placement.is_some_and(|from| is_elsewhere(from, to)) {
            self.declare(Origin::Order, Action::from(Order::new(verbs::MOVE).by(piece).to(to)).anyway())?;
            self.roll_on(true)?;
        }
        // The camera follows it from there.
        self.pin(&[(piece, to)])
    }
}
