//! Finds tags in a picture, knowing nothing of a table.
//!
//! Dark shapes are cut out at several thresholds, since no one threshold both keeps a thin border whole and parts it
//! from what lies near. Each four-sided shape is moved onto its edges and read. A tag that reads is then fitted to
//! every edge in its pattern.

mod decode;
mod edges;
mod face;
mod quads;
mod threshold;

use calibration::{Family, PictureSize, Pixel, Table, Tag};
use rayon::prelude::*;

use self::decode::Decoder;
use self::face::Face;
use self::quads::{Quad, twice_area};
use self::threshold::Extremes;
use crate::codebook::Codebook;
use crate::grey::Picture;
use crate::{Frame, TagCells, cv};

/// Where between the darkest and lightest grey nearby each threshold lies.
const LEVELS: [f32; 3] = [0.5, 0.7, 0.3];
/// The fewest pixels along a picture's side that could hold a tag.
const LEAST_SIDE: usize = 10;
/// The share of a quad's outline that must be darker inside than outside.
const LEAST_OUTLINED: f64 = 0.7;

/// The tags of `family` in a frame, in order of id. An id appears as often as it is seen.
pub fn detect(frame: &Frame, family: Family) -> Vec<Tag> {
    detect_until(Picture::of(frame), family, |_| false)
}

/// The same, but the further thresholds at full size are spared if the first tags found are `enough`.
pub(crate) fn detect_until(picture: Picture, family: Family, enough: impl Fn(&[Tag]) -> bool) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::new();
    if picture.width.min(picture.height) < LEAST_SIDE {
        return tags;
    }
    let Ok(book) = Codebook::of(family) else { return tags };
    let (decoder, extremes) = (Decoder::new(book), Extremes::of(picture));
    let (sharp, soft) = rayon::join(|| quads_at(picture, &extremes, &LEVELS[..1]), || soft_quads(picture));
    sharp.into_iter().chain(soft).for_each(|quads| read_new(picture, quads, &decoder, &mut tags));
    if !enough(&tags) {
        let further = quads_at(picture, &extremes, &LEVELS[1..]);
        further.into_iter().for_each(|quads| read_new(picture, quads, &decoder, &mut tags));
    }
    tags.sort_by(|a, b| a.id.cmp(&b.id).then(a.centre().x.total_cmp(&b.centre().x)));
    tags
}

/// Whether the anchors of `table` read in the frame's mirror image but not in the frame, as when a webcam app flips it.
pub fn looks_mirrored(frame: &Frame, table: &Table) -> bool {
    let anchors =
        |frame: &Frame| detect(frame, table.family()).iter().filter(|tag| table.anchor(tag.id).is_some()).count();
    let mirrored = anchors(&frame.mirrored());
    mirrored >= 2 && mirrored > anchors(frame)
}

/// The corners of a known tag, from `corners` that are within a third of a cell of them.
pub(crate) fn aligned(picture: Picture, corners: [Pixel; 4], cells: TagCells) -> Option<[Pixel; 4]> {
    let face = Face::new(picture, corners.map(Into::into), cells.side() - 2)?;
    Some(edges::fit_pattern(&face, cells)?.quad.map(Pixel::from))
}

/// The quads from ever smaller copies, where large soft tags are crisp.
fn soft_quads(picture: Picture) -> Vec<Vec<Quad>> {
    let size = PictureSize::new(picture.width as u32, picture.height as u32);
    let (mut found, mut smaller, mut from) = (Vec::new(), None::<Vec<u8>>, size);
    while from.width.min(from.height) >= 200 {
        let to = PictureSize::new(from.width / 2, from.height / 2);
        let Ok(halved) = cv::resize(smaller.as_deref().unwrap_or(picture.pixels), from, to) else { break };
        // The first copy is too large to try every threshold on, and too like the picture to need it.
        let (copy, levels) = (Picture::new(&halved, to), if smaller.is_none() { &LEVELS[..1] } else { &LEVELS });
        found.extend(quads_at(copy, &Extremes::of(copy), levels).into_iter().map(|quads| rescaled(quads, to, size)));
        (smaller, from) = (Some(halved), to);
    }
    found
}

fn quads_at(picture: Picture, extremes: &Extremes, levels: &[f32]) -> Vec<Vec<Quad>> {
    levels.par_iter().map(|&level| quads::quads(&extremes.dark_runs(picture, level))).collect()
}

/// Adds the tags among `quads` that are not in `tags` already.
fn read_new(picture: Picture, quads: Vec<Quad>, decoder: &Decoder, tags: &mut Vec<Tag>) {
    let fresh = quads.into_par_iter().filter(|quad| !tags.iter().any(|tag| covers(tag, quad)));
    for tag in fresh.filter_map(|quad| read(picture, quad, decoder)).collect::<Vec<_>>() {
        if !tags.iter().any(|other| covers(other, &tag.corners.map(Into::into))) {
            tags.push(tag);
        }
    }
}

fn rescaled(quads: Vec<Quad>, from: PictureSize, to: PictureSize) -> Vec<Quad> {
    quads.into_iter().map(|quad| quad.map(|corner| Pixel::from(corner).rescaled(from, to).into())).collect()
}

/// Whether `quad` is the same tag again, or a shape inside it.
fn covers(tag: &Tag, quad: &Quad) -> bool {
    let middle = [0, 1].map(|axis| (quad[0][axis] + quad[2][axis]) / 2.0);
    (0..4).all(|i| twice_area(tag.corners[i].into(), tag.corners[(i + 1) % 4].into(), middle) > 0.0)
}

fn read(picture: Picture, quad: Quad, decoder: &Decoder) -> Option<Tag> {
    let rough = Face::new(picture, quad, decoder.book.family().cells() + 2)?;
    if rough.outlined() < LEAST_OUTLINED {
        return None;
    }
    let face = edges::fit_outline(&edges::fit_outline(&rough)?)?;
    let reading = decoder.read(&face)?;
    let cells = decoder.book.cells(reading.id)?;
    let mut upright = face.quad;
    upright.rotate_left(reading.first_corner);
    let face = (0..3)
        .fold(Face::new(picture, upright, face.side)?, |face, _| edges::fit_pattern(&face, cells).unwrap_or(face));
    Some(Tag { id: reading.id, corners: face.quad.map(Pixel::from) })
}
