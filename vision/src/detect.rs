//! The general detector: finds tags in a picture, knowing nothing of a table or a camera.
//!
//! Dark shapes are cut out at several adaptive [thresholds](threshold), since no one threshold both keeps a thin border
//! whole and parts it from what lies near. Each of the [`quads`] among them is moved onto its edges by [`refine`] and
//! [decoded](decode). [`acceptance`] has the reasons for which one is refused.

mod acceptance;
mod decode;
mod quads;
mod refine;
mod sampler;
mod threshold;

use calibration::{Family, PictureSize, Pixel, Quad, Table, Tag};
use rayon::prelude::*;

use self::acceptance::read_tag;
use self::decode::HammingDecoder;
use self::sampler::QuadSampler;
use self::threshold::TileExtremes;
use crate::codebook::Codebook;
use crate::grey::Picture;
use crate::verdict::{JudgedSquare, Reader, VerdictLog};
use crate::{Frame, TagCells, cv};

/// Where between the darkest and lightest grey nearby each threshold lies. Each costs a pass over the picture.
const THRESHOLDS: [f32; 3] = [0.5, 0.7, 0.3];
/// The fewest pixels along a picture's side that could hold a tag.
const MIN_PICTURE_SIDE: usize = 10;
/// The image pyramid ends with the first level whose shorter side is fewer pixels than this.
const MIN_PYRAMID_SIDE: u32 = 200;
/// The fewest anchors that must read in a mirror for a picture to be called mirrored. One may be chance.
const MIN_MIRRORED_ANCHORS: usize = 2;

/// The tags of `family` in a frame, in order of id. An id appears as often as it is seen.
pub fn detect(frame: &Frame, family: Family) -> Vec<Tag> {
    detect_until(Picture::of(frame), family, |_| false)
}

/// The same, but the further thresholds at full size are spared if the first tags found are `enough`.
pub(crate) fn detect_until(picture: Picture, family: Family, enough: impl Fn(&[Tag]) -> bool) -> Vec<Tag> {
    detect_noting(picture, family, enough, None)
}

/// The verdict on every spot of a frame that looks like a tag of `family` to the general detector.
pub fn inspect_squares(frame: &Frame, family: Family) -> Vec<JudgedSquare> {
    let log = VerdictLog::default();
    for tag in detect_noting(Picture::of(frame), family, |_| false, Some(&log)) {
        log.note(Reader::General, &Quad::new(tag.corners), Ok(tag.id));
    }
    log.into_squares()
}

/// As [`detect_until`], and the quads that are refused are noted in `refusals`.
pub(crate) fn detect_noting(
    picture: Picture,
    family: Family,
    enough: impl Fn(&[Tag]) -> bool,
    refusals: Option<&VerdictLog>,
) -> Vec<Tag> {
    let _stage = tracing::debug_span!("detect tags").entered();
    let mut tags: Vec<Tag> = Vec::new();
    if picture.width.min(picture.height) < MIN_PICTURE_SIDE {
        return tags;
    }
    let Ok(book) = Codebook::of(family) else { return tags };
    let (decoder, extremes) = (HammingDecoder::new(book), TileExtremes::of(picture));
    let (sharp, soft) = rayon::join(|| quads_at(picture, &extremes, &THRESHOLDS[..1]), || pyramid_quads(picture));
    sharp.into_iter().chain(soft).for_each(|quads| read_new(picture, quads, &decoder, refusals, &mut tags));
    if !enough(&tags) {
        let further = quads_at(picture, &extremes, &THRESHOLDS[1..]);
        further.into_iter().for_each(|quads| read_new(picture, quads, &decoder, refusals, &mut tags));
    }
    tags.sort_by(|a, b| a.id.cmp(&b.id).then(a.centre().x.total_cmp(&b.centre().x)));
    tags
}

/// Whether the anchors of `table` read in the frame's mirror image but not in the frame, as when a webcam app flips it.
pub fn looks_mirrored(frame: &Frame, table: &Table) -> bool {
    let anchors =
        |frame: &Frame| detect(frame, table.family()).iter().filter(|tag| table.anchor(tag.id).is_some()).count();
    let mirrored = anchors(&frame.mirrored());
    mirrored >= MIN_MIRRORED_ANCHORS && mirrored > anchors(frame)
}

/// A known tag's quad, from a `start` that is within a third of a cell of it.
pub(crate) fn refine_corners(picture: Picture, start: Quad, cells: TagCells) -> Option<Quad> {
    Some(refine::to_pattern(&QuadSampler::new(picture, start, cells.side() - 2)?, cells)?.quad)
}

/// The quads from ever smaller copies, where large soft tags are crisp.
fn pyramid_quads(picture: Picture) -> Vec<Vec<Quad>> {
    let mut found = Vec::new();
    let mut smaller: Option<Vec<u8>> = None;
    let mut from = picture.size();
    while from.width.min(from.height) >= MIN_PYRAMID_SIDE {
        let to = PictureSize::new(from.width / 2, from.height / 2);
        let Ok(halved) = cv::resize(smaller.as_deref().unwrap_or(picture.pixels), from, to) else { break };
        // The first copy is too large to try every threshold on, and too like the picture to need it.
        let thresholds = if smaller.is_none() { &THRESHOLDS[..1] } else { &THRESHOLDS };
        let copy = Picture::new(&halved, to);
        let rescaled = |quad: &Quad| Quad::new(quad.corners().map(|corner| corner.rescaled(to, picture.size())));
        let each = quads_at(copy, &TileExtremes::of(copy), thresholds);
        found.extend(each.iter().map(|quads| quads.iter().map(rescaled).collect()));
        smaller = Some(halved);
        from = to;
    }
    found
}

fn quads_at(picture: Picture, extremes: &TileExtremes, thresholds: &[f32]) -> Vec<Vec<Quad>> {
    thresholds.par_iter().map(|&threshold| quads::quads(&extremes.dark_runs(picture, threshold))).collect()
}

/// Adds the tags among `quads` that are not in `tags` already.
fn read_new(
    picture: Picture,
    quads: Vec<Quad>,
    decoder: &HammingDecoder,
    refusals: Option<&VerdictLog>,
    tags: &mut Vec<Tag>,
) {
    let fresh = quads.into_par_iter().filter(|quad| !tags.iter().any(|tag| covers(tag, quad.corners())));
    let read = |quad: Quad| {
        let tag = read_tag(picture, quad, decoder);
        if let (Err(refusal), Some(log)) = (&tag, refusals) {
            log.note(Reader::General, &quad, Err(*refusal));
        }
        tag.ok()
    };
    for tag in fresh.filter_map(read).collect::<Vec<_>>() {
        if !tags.iter().any(|other| covers(other, tag.corners)) {
            tags.push(tag);
        }
    }
}

/// Whether four corners are the same tag again, or a shape inside it.
fn covers(tag: &Tag, [a, _, c, _]: [Pixel; 4]) -> bool {
    Quad::new(tag.corners).contains(Pixel::new((a.x + c.x) / 2.0, (a.y + c.y) / 2.0))
}
