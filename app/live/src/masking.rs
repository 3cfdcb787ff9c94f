//! What may be kept of the first camera's frames while a battle is played.

use std::sync::Arc;
use std::time::Duration;

use battle::{Battle, Rig};
use calibration::{Camera, PictureSize, Table};
use media::{Landmarks, Mask, MaskCache, MaskedFrame, TableSpace, Thumbnail};
use tabletop::{Inches, Presence, Sighting};
use vision::{Frame, Report};

use crate::resting_camera::shift;

/// How often the view from clicked corners is taken anew. Sooner would follow a camera that is turned slowly, and later
/// would take a table that is being laid out for another view.
const RENEWAL: Duration = Duration::from_secs(5);
/// The mask holds still while the camera sways by up to this share of the picture's diagonal, which is about the
/// quarter inch that it leaves round the table.
const MAX_SWAY: f64 = 0.003;
/// A piece within this of where it was has stayed. More would vouch for a pose whose mask is that far out.
const SAME_PLACE: Inches = Inches(1.0);

/// How much of the camera's picture goes into stills, footage and portraits.
///
/// It is never stored, so a battle from someone else cannot change it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// The table alone, and nothing while that is not found.
    #[default]
    Table,
    /// The whole picture until the table is found, and from then on the table alone.
    WholeUntilFound,
    /// The whole picture, with the room and whoever is in it.
    Whole,
}

impl Keep {
    /// What is kept of `frame`, where `mask` is the newest that there is.
    pub(crate) fn of(self, frame: &Frame, mask: Option<&TableMask>) -> Option<MaskedFrame> {
        match (self, mask) {
            (Self::Whole, _) | (Self::WholeUntilFound, None) => Some(MaskedFrame::whole(frame.clone())),
            (_, Some(mask)) => mask.apply(frame),
            (Self::Table, None) => None,
        }
    }
}

/// A mask, and the view that it holds for. Frames are recorded before the tracker has seen them, and the camera may
/// have been knocked in between.
#[derive(Clone, Debug)]
pub(crate) struct TableMask {
    mask: Arc<Mask>,
    view: Arc<Thumbnail>,
}

impl TableMask {
    fn apply(&self, frame: &Frame) -> Option<MaskedFrame> {
        if !self.view.is_same_view(&Thumbnail::of(frame)) {
            return None;
        }
        MaskedFrame::new(frame.clone(), Arc::clone(&self.mask))
    }
}

/// Follows the first camera and the game, and makes the mask for them.
pub(crate) struct Masking {
    table: Table,
    proof: Proof,
    /// The table as it stood at a revision of the battle.
    space: Option<(u64, TableSpace)>,
    masks: MaskCache,
    /// The last frame that is known to have been taken from its camera's pose.
    known: Option<KnownView>,
    /// The size and the camera of the newest frame, if that shows the same view.
    in_view: Option<(PictureSize, Camera)>,
}

/// What shows that the camera is where the tracker has it.
enum Proof {
    /// The tracker checks it against the anchors.
    Anchors,
    /// The host has just clicked the table's corners.
    Host,
    /// The corners were clicked on another day, or on another computer. Some tag must lie where the log had it
    /// when watching began, or most untagged pieces must stand where it has them.
    Pieces(Option<Landmarks>),
}

struct KnownView {
    camera: Camera,
    view: Arc<Thumbnail>,
    time: Duration,
    /// The pieces that were in view.
    seen: Vec<Sighting>,
}

impl KnownView {
    /// Whether over half of the pieces in view now are where they were then.
    fn is_borne_out_by(&self, report: &Report) -> bool {
        let has_stayed = |now: &&Sighting| {
            self.seen.iter().any(|then| then.id == now.id && then.pose.at.distance(now.pose.at) < SAME_PLACE)
        };
        2 * seen(report).filter(has_stayed).count() > seen(report).count()
    }
}

impl Masking {
    /// `is_just_set_up` says that the host has seen `rig` fit this very picture.
    pub(crate) fn new(rig: &Rig, is_just_set_up: bool) -> Self {
        let proof = match rig.cameras.first().and_then(|camera| camera.fixed.as_ref()) {
            None => Proof::Anchors,
            Some(_) if is_just_set_up => Proof::Host,
            Some(_) => Proof::Pieces(None),
        };
        Self { table: rig.table.clone(), proof, space: None, masks: MaskCache::default(), known: None, in_view: None }
    }

    /// Takes the table as it has been measured.
    pub(crate) fn set_table(&mut self, table: &Table) {
        self.table.clone_from(table);
        self.space = None;
    }

    /// Takes in what stands on the table.
    pub(crate) fn follow_game(&mut self, battle: &Battle) {
        if self.space.as_ref().is_none_or(|(revision, _)| *revision != battle.revision()) {
            self.space = Some((battle.revision(), TableSpace::of(battle.game(), Some(&self.table))));
        }
        if let Proof::Pieces(landmarks @ None) = &mut self.proof {
            *landmarks = Some(Landmarks::of(battle.game(), battle.tags(), &self.table));
        }
    }

    /// Takes in what the tracker made of `frame`, and whether the untagged pieces `are_in_place` in it.
    pub(crate) fn follow_camera(&mut self, report: &Report, frame: Option<&Frame>, are_in_place: bool) {
        self.in_view = None;
        let (Some(camera), Some(frame)) = (report.located(0), frame) else { return };
        let view = Arc::new(Thumbnail::of(frame));
        let is_proved = match (&self.proof, &self.known) {
            (Proof::Anchors, _) | (Proof::Host, None) => true,
            (Proof::Pieces(landmarks), None) => {
                are_in_place || landmarks.as_ref().is_some_and(|known| has_any_in_place(report, known))
            }
            // The tracker gives clicked corners a pose in any picture, so only the pieces can vouch for a new one.
            (_, Some(known)) => known.camera.position() != camera.position() && known.is_borne_out_by(report),
        };
        let same = self.known.as_ref().filter(|known| known.view.is_same_view(&view));
        if is_proved || same.is_some() {
            self.in_view = Some((frame.size(), camera.clone()));
        }
        if is_proved || same.is_some_and(|known| frame.time() >= known.time + RENEWAL) {
            self.known = Some(KnownView {
                camera: camera.clone(),
                view,
                time: frame.time(),
                seen: seen(report).copied().collect(),
            });
        }
    }

    /// Whether the table is known to be in the newest frame.
    pub(crate) fn has_table(&self) -> bool {
        self.in_view.is_some()
    }

    /// Whether the table has been in view, and the newest frame is not known to show it.
    pub(crate) fn is_other_view(&self) -> bool {
        self.known.is_some() && !self.has_table()
    }

    /// The mask for the newest frame, if the table is known to be in it. Its camera sways about the `resting` one.
    pub(crate) fn mask(&mut self, resting: &Camera) -> Option<TableMask> {
        let ((size, camera), known, (_, space)) = (self.in_view.as_ref()?, self.known.as_ref()?, self.space.as_ref()?);
        let is_near = shift(resting, camera, self.table.size()) < MAX_SWAY * size.diagonal();
        let mask = self.masks.get(space, if is_near { resting } else { camera }, *size)?;
        Some(TableMask { mask, view: Arc::clone(&known.view) })
    }
}

fn seen(report: &Report) -> impl Iterator<Item = &Sighting> {
    report.sightings.iter().filter(|sighting| sighting.presence == Presence::Seen)
}

fn has_any_in_place(report: &Report, landmarks: &Landmarks) -> bool {
    seen(report).any(|sighting| landmarks.is_in_place(sighting.id, sighting.pose.at))
}
