//! The next photograph of a table that no camera watches: placing it, and finding what has moved.
//!
//! It may be from any spot. The battle's last still is read again first, so that the untagged pieces can be followed
//! from it, and the tagged ones can place a photograph that has too few anchors.

mod folder;
mod inbox;
mod ordered;

use battle::{
    Battle, CameraRecord, Command, NextPhotograph, Origin, Photograph, PhotographId, Reading, Rig, RigCamera,
    SourceKind, files,
};
use calibration::{Camera, Pixel};
use media::{Mask, MaskedFrame, TableSpace, Thumbnail};
use rules::{Event, Objection, PieceId, Placement};
use tabletop::{Inches, Presence};
use vision::{Frame, Report, SourceSpec, Warning};

pub(crate) use self::folder::{Showing, SourceWatch};
pub use self::inbox::NewPhotograph;
use crate::Error;
use crate::battle_tracker::BattleTracker;
use crate::following::Pointing;
use crate::rig::rig_for;
use crate::stills::save_still;

/// A smaller shift is not shown as a move.
const LEAST_ARROW: Inches = Inches(0.5);

/// A photograph that has been placed on the table, and is not yet in the battle.
#[derive(Clone, Debug)]
pub struct Review {
    id: PhotographId,
    next: NextPhotograph,
    table: MaskedFrame,
    /// What is amiss with it.
    pub warnings: Vec<String>,
}

/// What accepting a photograph would do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Differences {
    /// Each piece that would go elsewhere: from where, unless it is not on the table yet, and to where.
    pub moves: Vec<(PieceId, Option<Placement>, Placement)>,
    /// What the rules have against those moves.
    pub objections: Vec<(PieceId, Objection)>,
    /// Those that are only a guess.
    pub doubtful: Vec<PieceId>,
    /// The pieces that it does not show, and that stay where they are.
    pub unseen: Vec<PieceId>,
}

/// The battle's last picture, with the room cut away.
struct LastStill {
    frame: Frame,
    camera: Camera,
    view: Thumbnail,
    time: std::time::Duration,
}

/// Reads photographs for one battle.
struct Reader<'a> {
    battle: &'a Battle,
    rig: Rig,
    last: Option<LastStill>,
    pointing: Pointing,
}

impl Review {
    /// Places `photograph` by its anchors, by the pieces or as one from the last spot; or by these `corners` of the
    /// table, from the near left round to the far left. The error says why it cannot be placed.
    pub fn new(battle: &Battle, photograph: &Frame, corners: Option<[Pixel; 4]>) -> Result<Self, Error> {
        Self::pointed(battle, photograph, corners, Pointing::Clicked)
    }

    pub(crate) fn pointed(
        battle: &Battle,
        photograph: &Frame,
        corners: Option<[Pixel; 4]>,
        pointing: Pointing,
    ) -> Result<Self, Error> {
        let reader = Reader { battle, rig: rig_for(battle, None, None)?, last: LastStill::of(battle), pointing };
        let photograph = &photograph.at(battle.now() + std::time::Duration::from_secs(1));
        if let Some(corners) = corners {
            return reader.by_corners(photograph, corners);
        }
        reader.read(photograph, None).or_else(|why| {
            let camera = reader.by_pieces(photograph).or_else(|| reader.last_spot(photograph));
            camera.and_then(|camera| reader.read(photograph, Some(camera)).ok()).ok_or(why)
        })
    }

    /// Where it was taken from.
    pub fn camera(&self) -> &Camera {
        &self.next.camera
    }

    /// Says where a piece really stands in it.
    pub fn mend(&mut self, piece: PieceId, to: Placement) {
        self.next.mends.retain(|&(other, _)| other != piece);
        self.next.mends.push((piece, to));
    }

    /// What it would change in `battle`.
    pub fn differences(&self, battle: &Battle) -> Result<Differences, battle::Error> {
        let (mut after, mut found) = (battle.snapshot(), Differences::default());
        after.follow_photograph(&self.next)?;
        for line in after.history().rev().take_while(|line| battle.transaction(line.id).is_none()) {
            let mover = battle::overlay::cast(&line.events).next();
            let waived = |event: &Event| {
                if let Event::Waived { objection } = event { mover.zip(Some(objection.clone())) } else { None }
            };
            found.objections.extend(line.events.iter().filter_map(waived));
        }
        for piece in battle.game().pieces().filter(|piece| piece.is_alive() && piece.aboard.is_none()) {
            let Some(to) = after.game().piece(piece.id).and_then(|piece| piece.placement) else { continue };
            if piece.at().is_none_or(|from| from.distance(to.pose.at) >= LEAST_ARROW) {
                found.moves.push((piece.id, piece.placement, to));
            }
            let Reading { sightings, untagged } = &self.next.after;
            let by_looks = untagged.iter().find(|seen| seen.piece == piece.id);
            let presence = match battle.tags().binding(piece.id) {
                _ if self.next.mends.iter().any(|&(mended, _)| mended == piece.id) => continue,
                Some(binding) => sightings.iter().find(|tag| tag.id == binding.tag).map(|tag| tag.presence),
                None if by_looks.is_none() => continue,
                None => by_looks.map(|seen| seen.presence),
            };
            if presence != Some(Presence::Seen) {
                found.unseen.push(piece.id);
            } else if by_looks.is_some_and(|seen| seen.suspicion.is_some() || self.disobeys(piece, seen)) {
                found.doubtful.push(piece.id);
            }
        }
        Ok(found)
    }

    /// Whether an untagged piece was ordered to one spot, and seems to have gone to another.
    fn disobeys(&self, piece: &rules::Piece, seen: &battle::Observation) -> bool {
        let before = self.next.before.as_ref().map_or(&[][..], |before| &before.untagged);
        ordered::spot(piece, before).is_some_and(|spot| ordered::has_moved(seen, before) && !ordered::is_at(seen, spot))
    }

    /// Keeps its picture of the table in the battle's folder, and gives the command that takes it into the battle.
    /// With `keeps_source` the battle goes on watching its folder, and otherwise its source is that picture.
    pub fn accept(&self, battle: &Battle, keeps_source: bool) -> Result<Command, Error> {
        let (still, mut next) = (save_still(battle, &self.table)?, self.next.clone());
        if let (false, Some(camera)) = (keeps_source, next.rig.cameras.first_mut()) {
            camera.source.clone_from(&still);
            camera.key = None;
        }
        let photograph = Photograph { id: self.id, still: Some(still), is_accepted: true };
        Ok(Command::Photograph(photograph, Some(next.into())))
    }
}

/// The id of a picture that was read from a file.
pub fn id_of(frame: &Frame) -> Option<PhotographId> {
    frame.checksum().map(PhotographId)
}

/// Whether a source is a folder of photographs.
pub(crate) fn is_folder(source: &SourceSpec) -> bool {
    matches!(source, SourceSpec::File(path) if path.is_dir())
}

impl LastStill {
    /// None if the camera has seen a move since.
    fn of(battle: &Battle) -> Option<Self> {
        let records = battle.camera_records();
        let index = records.iter().rposition(|(_, record)| matches!(record, CameraRecord::Still(_)))?;
        let (time, still) = (records[index].0, records[index].1.file()?);
        let last_move = battle.history().rfind(|line| line.origin == Origin::Camera);
        let is_latest = battle.latest_photograph().is_some_and(|latest| latest.still.as_deref() == Some(still));
        if !is_latest && last_move.is_some_and(|line| line.time > time) {
            return None;
        }
        let frame = Frame::read(&files::inside(battle.folder(), still).ok()?).ok()?;
        let camera = records[..index].iter().rev().find_map(|(_, record)| match record {
            CameraRecord::Camera(camera) => Some(camera),
            _ => None,
        })?;
        let camera = camera.fitted_to(frame.size())?;
        let masked = masked(battle, &battle.rig()?.table, &frame, &camera)?;
        Some(Self { frame: masked.cut_out(), camera, view: masked.thumbnail(), time })
    }
}

fn masked(battle: &Battle, table: &calibration::Table, frame: &Frame, camera: &Camera) -> Option<MaskedFrame> {
    let mask = Mask::new(&TableSpace::of(battle.game(), Some(table)), camera, frame.size())?;
    MaskedFrame::new(frame.clone(), mask.into())
}

impl Reader<'_> {
    /// The battle's rig with one camera, which is `fixed` or else goes by the anchors.
    fn rig(&self, fixed: Option<Camera>) -> Rig {
        let first = self.rig.cameras.first().cloned().unwrap_or_default();
        Rig { cameras: vec![RigCamera { fixed, mirrored: false, ..first }], ..self.rig.clone() }
    }

    fn track(&self, tracker: &mut BattleTracker, frame: &Frame) -> Report {
        tracker.set_expectations(self.battle);
        tracker.track(&[Some(frame.clone())], SourceKind::Photograph)
    }

    /// A tracker that has just seen the last still, and its reading of that.
    fn after_last_still(&self) -> Option<(BattleTracker, Reading)> {
        let last = self.last.as_ref()?;
        let mut tracker = BattleTracker::new(&self.rig(Some(last.camera.clone())), true, self.pointing);
        tracker.start_from(ordered::starts(self.battle, last.time));
        let report = self.track(&mut tracker, &last.frame);
        let reading = tracker.reading(&report);
        Some((tracker, reading))
    }

    /// The camera that has the tagged pieces where they were, if most have stayed.
    fn by_pieces(&self, photograph: &Frame) -> Option<Camera> {
        let (mut tracker, _) = self.after_last_still()?;
        let report = self.track(&mut tracker, photograph);
        let has_moved =
            |camera: &Camera| self.last.as_ref().is_some_and(|last| last.camera.position() != camera.position());
        tracker.located(&report, SourceKind::Photograph).filter(has_moved)
    }

    /// Nobody should have to know which corner is the near left, so each is tried, and the one wins that has most
    /// pieces where they were.
    fn by_corners(&self, photograph: &Frame, corners: [Pixel; 4]) -> Result<Review, Error> {
        let lens = self.rig.cameras.first().and_then(|camera| camera.lens.as_ref());
        let read = |turns: usize| {
            let turned = std::array::from_fn(|index| corners[(index + turns) % 4]);
            let place = |lens| Camera::from_corners(turned, self.rig.table.size(), photograph.size(), lens);
            self.read(
                photograph,
                Some(place(lens).or_else(|_| place(None)).map_err(|why| Error::Input(why.to_string()))?),
            )
        };
        let astray = |review: &Review| {
            review.differences(self.battle).map_or(usize::MAX, |found| found.moves.len() + found.unseen.len())
        };
        let others = (1..4).filter(|_| self.last.is_some()).map(read);
        let best = std::iter::once(read(0)).chain(others).min_by_key(|it| it.as_ref().map_or(usize::MAX, astray));
        best.unwrap_or_else(|| read(0))
    }

    /// The last still's camera, if the table looks the same from it.
    fn last_spot(&self, photograph: &Frame) -> Option<Camera> {
        let last = self.last.as_ref()?;
        last.view.is_surely_same_view(&Thumbnail::of(photograph)).then(|| last.camera.clone())
    }

    fn read(&self, photograph: &Frame, fixed: Option<Camera>) -> Result<Review, Error> {
        let rig = self.rig(fixed);
        let mut tracker = BattleTracker::new(&rig, true, self.pointing);
        let mut before = None;
        if let Some((earlier, reading)) = self.after_last_still() {
            tracker = tracker.following_from(earlier);
            before = Some(reading);
        }
        let report = self.track(&mut tracker, photograph);
        let lost = || report.warnings.first().map_or("the table is not in it".to_owned(), ToString::to_string);
        let camera = report.located(0).cloned().ok_or_else(|| Error::Input(lost()))?;
        if let Some(doubt) = report.warnings.iter().find(|warning| matches!(warning, Warning::TagSize { .. })) {
            return Err(Error::Input(doubt.to_string()));
        }
        let rig = tracker.measured_rig();
        let table = masked(self.battle, &rig.table, photograph, &camera).ok_or_else(|| Error::Input(lost()))?;
        let id = id_of(photograph).ok_or_else(|| Error::Input("it is no picture file".to_owned()))?;
        let warnings = report.warnings.iter().filter(|warning| !warning.is_corrected()).map(|warning| match warning {
            Warning::OtherView { .. } => {
                "it is from too far round the table for the untagged pieces to be followed".to_owned()
            }
            warning => warning.to_string(),
        });
        let mut after = tracker.reading(&report);
        if let Some(before) = &before {
            ordered::heed(self.battle.game(), &before.untagged, &mut after.untagged);
        }
        let next = NextPhotograph { rig, camera, before, after, mends: Vec::new() };
        Ok(Review { id, next, table, warnings: warnings.collect() })
    }
}
