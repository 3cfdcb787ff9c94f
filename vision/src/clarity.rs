//! What in a picture costs tags: blur, overexposure and glare.
//!
//! The tags that do read are test charts, whose every cell is known. They show how wide the blur is, how bright white
//! paper is, and whether it has burnt into the ink. Glare leaves nothing to read, so it is known by what is left: a
//! patch as large as a tag, and brighter than matt paper is there.

use std::fmt;

use calibration::{Camera, Pixel, Quad, Table, Tag};
use tabletop::{Inches, TagId};

use crate::grey::Picture;
use crate::lighting::{Highlight, Lighting};
use crate::statistics::{median, quantile};
use crate::tag_cells;

/// A tag's paper is this quantile of its white cells, since blur darkens the thin ones.
const PAPER_QUANTILE: f32 = 0.75;
/// Paper is clipped from this grey up.
const CLIPPED_GREY: f32 = 243.0;
/// A tag is burnt if its paper is clipped, and this quantile of its black cells is over this share of white. Paper
/// that is only just clipped leaves the ink alone, and does no harm.
const THIN_INK_QUANTILE: f32 = 0.85;
const BURNT_INK: f32 = 0.55;
/// A picture is overexposed once this share of its tags is burnt, and at least so many.
const BURNT_SHARE: f32 = 0.22;
const MIN_BURNT_TAGS: f32 = 3.0;
/// It is also overexposed once highlights larger than any tag cover this share of the table, as sunlight does.
const SUNLIT_SHARE: f64 = 0.03;
/// With paper darker than this grey, a darker camera would lose more tags than it saved. A highlight is then glare.
const DIM_PAPER: f32 = 90.0;

/// The blur, as a standard deviation in cells of the smallest tag, from which tags are lost. Less warns sooner.
const MAX_BLUR_CELLS: f32 = 0.4;
/// The picture's blur is this quantile of its tags', so that soft corners count and one bad fit does not.
const BLUR_QUANTILE: f32 = 0.7;

/// A glint is a highlight of this many times the area of the smallest tag's black square.
const GLINT_AREAS: std::ops::Range<f64> = 0.45..9.0;
/// A highlight is brighter than paper if it is clipped, and this many greys lighter. Less would count a white mug.
const BRIGHTER_BY: f32 = 24.0;
/// The paper at a spot is that of the tags within so many of their sides. A lamp's light changes little over that.
const NEARBY_SIDES: f64 = 10.0;
/// The fewest tags that tell how bright paper is.
const MIN_PAPERS: usize = 3;
/// So many glints are glare. One may be a shiny brick.
const MIN_GLINTS: f32 = 2.0;

/// A fault of the picture that costs tags. They are in the order in which to mend them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// Cells run together.
    Blur,
    /// White paper burns into the ink, which it does only as far as blur carries it.
    Overexposed,
    /// A lamp is mirrored in some tags.
    Glare,
}

impl Fault {
    /// Every fault, in order.
    pub(crate) const ALL: [Self; 3] = [Self::Blur, Self::Overexposed, Self::Glare];
}

/// Its name and its remedy.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overexposed => "overexposed: darken the camera, or shade the table from sun and bright lamps",
            Self::Blur => {
                "blur runs the cells of tags together: focus the camera, move it closer, or print larger tags"
            }
            Self::Glare => "glare blanks tags: move the lamp or the camera to one side, and use no shiny tape",
        })
    }
}

/// What one tag shows of the picture at its spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TagClarity {
    /// Which tag.
    pub id: TagId,
    /// Its middle.
    pub at: Pixel,
    /// The standard deviation of the blur, in pixels.
    pub blur: f32,
    /// The same, in cells of the smallest tag that could lie there.
    blur_cells: f32,
    /// The width of its own cells, in pixels.
    cell: f32,
    /// The grey of its white cells.
    pub paper: f32,
    /// The grey of its thinnest black ones.
    thin_ink: f32,
}

impl TagClarity {
    fn measure(picture: Picture, table: &Table, Tag { id, corners }: Tag, blur: f32) -> Option<Self> {
        let (pattern, quad) = (tag_cells(table.family(), id)?, Quad::new(corners));
        let warp = quad.warp();
        let (mut blacks, mut whites) = (Vec::new(), Vec::new());
        for (at, is_white) in pattern.grid.middles().zip(pattern.whites()) {
            let greys = if is_white { &mut whites } else { &mut blacks };
            greys.extend(picture.sample(warp.map(at)));
        }
        let own_cell = quad.side() / (pattern.side() - 2) as f64;
        let smallest_cell = own_cell * table.smallest_tag().0 / table.tag_size(id)?.0;
        Some(Self {
            id,
            at: quad.centre(),
            blur,
            blur_cells: blur / smallest_cell as f32,
            cell: own_cell as f32,
            paper: quantile(&mut whites, PAPER_QUANTILE),
            thin_ink: quantile(&mut blacks, THIN_INK_QUANTILE),
        })
    }

    fn is_burnt(&self) -> bool {
        self.paper >= CLIPPED_GREY && self.thin_ink > BURNT_INK * self.paper
    }

    /// What is wrong at its spot, if anything.
    pub fn fault(&self) -> Option<Fault> {
        if self.blur_cells >= MAX_BLUR_CELLS {
            Some(Fault::Blur)
        } else {
            self.is_burnt().then_some(Fault::Overexposed)
        }
    }
}

/// How far a picture has one fault.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Evidence {
    /// The fault counts from 1 up.
    pub(crate) severity: f32,
    /// Where it is worst.
    pub(crate) spot: Option<Pixel>,
}

/// How clear each part of one picture of a table is.
#[derive(Clone, Debug, PartialEq)]
pub struct Clarity {
    /// What each tag in plain view shows.
    pub tags: Vec<TagClarity>,
    /// The highlights on the table that are brighter than paper, and about as large as a tag.
    pub glints: Vec<Highlight>,
    /// Those that are larger.
    pub burnt_patches: Vec<Highlight>,
    lighting: Lighting,
    /// The table's area in the picture, in square pixels.
    table_area: f64,
}

impl Clarity {
    /// Judges a picture by the tags that were `read` in it, each with the blur that was fitted to it. The smallest are
    /// about `tag_side` pixels wide.
    pub(crate) fn of(
        picture: Picture,
        table: &Table,
        camera: &Camera,
        tag_side: usize,
        read: impl Iterator<Item = (Tag, f32)>,
    ) -> Self {
        let _stage = tracing::debug_span!("judge clarity").entered();
        let tags: Vec<_> = read.filter_map(|(tag, blur)| TagClarity::measure(picture, table, tag, blur)).collect();
        let lighting = Lighting::of(picture, tag_side);
        let in_tags = |highlight: &Highlight| highlight.area() / tag_side.pow(2) as f64;
        let is_large = |highlight: &Highlight| in_tags(highlight) >= GLINT_AREAS.start;
        let mut highlights = lighting.highlights();
        highlights.retain(is_large);
        highlights.iter_mut().for_each(|highlight| highlight.blocks.retain(|&at| is_on_table(table, camera, at)));
        highlights.retain(is_large);
        let (mut glints, mut burnt_patches): (Vec<_>, Vec<_>) =
            highlights.into_iter().partition(|highlight| GLINT_AREAS.contains(&in_tags(highlight)));
        let nearby =
            |spot: Pixel| tags.iter().filter(move |tag| tag.at.distance(spot) < NEARBY_SIDES * tag_side as f64);
        glints.retain(|glint| outshines(glint, nearby(glint.centre())));
        // The nearest tags may lie in the same sunlight.
        burnt_patches.retain(|patch| outshines(patch, tags.iter()));
        let pixels_per_inch = tag_side as f64 / Inches::from(table.smallest_tag()).0;
        let table_area = table.size().width.0 * table.size().depth.0 * pixels_per_inch.powi(2);
        Self { tags, glints, burnt_patches, lighting, table_area }
    }

    /// Whether all is nearly black round a pixel.
    pub fn is_dark(&self, pixel: Pixel) -> bool {
        self.lighting.is_dark(pixel)
    }

    /// What would spoil a tag within `reach` pixels of `pixel`: a highlight, or else what the nearest tag shows.
    pub fn fault_near(&self, pixel: Pixel, reach: f64) -> Option<Fault> {
        let is_near = |highlight: &Highlight| highlight.blocks.iter().any(|block| block.distance(pixel) <= reach);
        if self.burnt_patches.iter().any(is_near) {
            return Some(self.fault_of_patches());
        }
        if self.glints.iter().any(is_near) {
            return Some(Fault::Glare);
        }
        self.tags.iter().min_by(|a, b| a.at.distance(pixel).total_cmp(&b.at.distance(pixel)))?.fault()
    }

    pub(crate) fn evidence(&self, fault: Fault) -> Evidence {
        let of_tags = match fault {
            Fault::Overexposed => self.burning(),
            Fault::Blur => self.blurring(),
            // The sun makes glints of small white things.
            Fault::Glare if self.evidence(Fault::Overexposed).severity >= 1.0 => Evidence::default(),
            Fault::Glare => Evidence { severity: self.glints.len() as f32 / MIN_GLINTS, spot: largest(&self.glints) },
        };
        let share = self.burnt_patches.iter().map(Highlight::area).sum::<f64>() / self.table_area;
        let of_patches = Evidence { severity: (share / SUNLIT_SHARE) as f32, spot: largest(&self.burnt_patches) };
        if fault == self.fault_of_patches() && of_tags.severity < of_patches.severity.min(1.0) {
            of_patches
        } else {
            of_tags
        }
    }

    fn fault_of_patches(&self) -> Fault {
        if median(self.tags.iter().map(|tag| tag.paper)) < DIM_PAPER { Fault::Glare } else { Fault::Overexposed }
    }

    fn burning(&self) -> Evidence {
        let burnt = || self.tags.iter().filter(|tag| tag.is_burnt());
        Evidence {
            severity: burnt().count() as f32 / (BURNT_SHARE * self.tags.len() as f32).max(MIN_BURNT_TAGS),
            spot: burnt().max_by(|a, b| a.thin_ink.total_cmp(&b.thin_ink)).map(|tag| tag.at),
        }
    }

    fn blurring(&self) -> Evidence {
        let mut blurs: Vec<f32> = self.tags.iter().map(|tag| tag.blur_cells).collect();
        // The same blur does no harm to a large tag, and so does not show there.
        let harm = |tag: &TagClarity| tag.blur / tag.cell;
        Evidence {
            severity: quantile(&mut blurs, BLUR_QUANTILE) / MAX_BLUR_CELLS,
            spot: self.tags.iter().max_by(|a, b| harm(a).total_cmp(&harm(b))).map(|tag| tag.at),
        }
    }
}

fn is_on_table(table: &Table, camera: &Camera, pixel: Pixel) -> bool {
    let (across, deep) = (Inches::ZERO..table.size().width, Inches::ZERO..table.size().depth);
    camera.locate(pixel, Inches::ZERO).is_some_and(|at| across.contains(&at.x) && deep.contains(&at.y))
}

/// Whether a highlight is brighter than the paper of `tags`, as no matt thing in the same light can be.
fn outshines<'a>(highlight: &Highlight, tags: impl Iterator<Item = &'a TagClarity>) -> bool {
    let papers: Vec<f32> = tags.map(|tag| tag.paper).collect();
    papers.len() >= MIN_PAPERS && f32::from(highlight.peak) >= CLIPPED_GREY.max(median(papers) + BRIGHTER_BY)
}

fn largest(highlights: &[Highlight]) -> Option<Pixel> {
    highlights.iter().max_by_key(|highlight| highlight.blocks.len()).map(Highlight::centre)
}
