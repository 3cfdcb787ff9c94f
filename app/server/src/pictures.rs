//! The thread that makes the camera's picture and the portraits for all pages at once. They show the table only.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use battle::{Battle, Whereabouts};
use calibration::Camera;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbaImage, imageops};
use rules::PieceId;
use tabletop::{Degrees, Inches};

use crate::routes::Site;

/// The least time between two pictures.
const INTERVAL: Duration = Duration::from_millis(125);
/// The thread rests this many times as long as it has worked, so that a slow computer's tracking comes first.
const REST: u32 = 4;
/// With no page asking for this long, pictures are made only when the camera moves.
const UNWATCHED: Duration = Duration::from_secs(3);
const LONGEST_SIDE: u32 = 1920;
const JPEG_QUALITY: u8 = 70;
/// Pages are laid out again when the camera has moved by more than this, which is about three pixels.
const MAX_STEP: Inches = Inches(0.08);
const MAX_TURN: Degrees = Degrees(0.12);

/// What pages are laid out for.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Scenery {
    /// The camera that the picture is from; none while there is no picture of the table.
    pub(crate) camera: Option<Arc<Camera>>,
    /// PNG files.
    pub(crate) portraits: Arc<BTreeMap<PieceId, Bytes>>,
}

/// The newest pictures.
#[derive(Default)]
pub(crate) struct Pictures(Mutex<Newest>);

#[derive(Default)]
struct Newest {
    scenery: Scenery,
    /// A JPEG file, with a number that is never 0.
    table: Option<(u64, Bytes)>,
    last_asked: Option<Instant>,
}

impl Pictures {
    pub(crate) fn scenery(&self) -> Scenery {
        self.newest().scenery.clone()
    }

    /// The picture of the table, with its number. Asking keeps them coming.
    pub(crate) fn table(&self) -> Option<(u64, Bytes)> {
        let mut newest = self.newest();
        newest.last_asked = Some(Instant::now());
        newest.table.clone()
    }

    fn newest(&self) -> MutexGuard<'_, Newest> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs until the sender of `stopped` is dropped.
pub(crate) fn run(site: &Site, stopped: &Receiver<()>) {
    site.pictures.newest().scenery.portraits = Arc::new(stored_portraits(&site.session.snapshot()));
    let mut maker = Maker::default();
    loop {
        let began = Instant::now();
        maker.step(site);
        let worked = began.elapsed();
        if stopped.recv_timeout(INTERVAL.saturating_sub(worked).max(worked * REST)) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

#[derive(Default)]
struct Maker {
    count: u64,
    cover: media::TagCover,
    /// The serial number of the frame that was last used, and the pieces that could not be cut from it.
    last: Option<(u64, Vec<PieceId>)>,
}

impl Maker {
    fn step(&mut self, site: &Site) {
        let (battle, picture) = (site.session.snapshot(), site.session.picture());
        let mut newest = site.pictures.newest();
        let Some((picture, camera)) = picture.as_ref().and_then(|picture| Some((picture, picture.camera.as_ref()?)))
        else {
            (newest.scenery.camera, newest.table, self.last) = (None, None, None);
            return;
        };
        let Scenery { camera: held, mut portraits } = newest.scenery.clone();
        let is_watched = newest.last_asked.is_some_and(|then| then.elapsed() < UNWATCHED);
        drop(newest);

        let held = held.filter(|held| held.size() == camera.size() && held.is_within(MAX_STEP, MAX_TURN, camera));
        let mut faceless = seen_pieces(&battle);
        faceless.retain(|piece| !portraits.contains_key(piece));
        let is_due = |(serial, uncut): &(u64, Vec<PieceId>)| {
            held.is_none() || *uncut != faceless || (is_watched && *serial != picture.serial)
        };
        if !self.last.as_ref().is_none_or(is_due) {
            return;
        }
        // An arm that hides most of the view leaves the last picture up.
        let Some(table) = picture.table_only().map(|masked| self.cover.rgba(&masked, camera, &battle)) else { return };
        let cut = |piece: PieceId| png(&media::cut_portrait(&table, camera, battle.game().piece(piece)?)?);
        faceless.retain(|&piece| cut(piece).map(|png| Arc::make_mut(&mut portraits).insert(piece, png)).is_none());
        self.last = Some((picture.serial, faceless));
        self.count += 1;
        let table = jpeg(table).map(|jpeg| (self.count, jpeg));

        let mut newest = site.pictures.newest();
        newest.scenery = Scenery { camera: Some(held.unwrap_or_else(|| Arc::new(camera.clone()))), portraits };
        newest.table = table;
    }
}

fn seen_pieces(battle: &Battle) -> Vec<PieceId> {
    let living = battle.game().pieces().filter(|piece| piece.is_alive()).map(|piece| piece.id);
    living.filter(|&piece| battle.whereabouts(piece) == Whereabouts::Seen).collect()
}

/// They are decoded and written again, since a battle from someone else may hold any file under such a name.
fn stored_portraits(battle: &Battle) -> BTreeMap<PieceId, Bytes> {
    let read = |piece: PieceId| png(&image::open(media::portrait_path(battle.folder(), piece).ok()?).ok()?.to_rgba8());
    battle.game().pieces().filter_map(|piece| Some((piece.id, read(piece.id)?))).collect()
}

fn png(picture: &RgbaImage) -> Option<Bytes> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).ok()?;
    Some(file.into_inner().into())
}

fn jpeg(mut picture: RgbaImage) -> Option<Bytes> {
    let excess = picture.width().max(picture.height()).div_ceil(LONGEST_SIDE);
    if excess > 1 {
        picture = imageops::thumbnail(&picture, picture.width().div_ceil(excess), picture.height().div_ceil(excess));
    }
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY).encode_image(&picture).ok()?;
    Some(file.into())
}
