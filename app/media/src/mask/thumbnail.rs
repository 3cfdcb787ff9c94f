//! Whether two frames were taken from the same spot, told cheaply enough to ask of every frame.

use calibration::PictureSize;
use vision::Frame;

/// Cells across and down. A turn of the camera by about one cell is noticed; smaller ones would notice it sway.
const COLUMNS: usize = 48;
const ROWS: usize = 32;
/// A cell's brightness is the mean of this many pixels across and down.
const SAMPLES: usize = 4;
/// Neighbouring cells that differ by this many grey levels make an edge.
const EDGE: i16 = 12;
/// An edge is still there if it has this many grey levels left, which allows for dimming and for noise.
const FAINT_EDGE: i16 = 3;
/// The share of edges that must still be there. Another view keeps about a third by chance, so this lets arms and
/// players cover about half of the picture.
const SAME_VIEW: f64 = 0.65;
/// Fewer edges than this could be there by chance.
const TELLING_EDGES: usize = 16;

/// A frame's brightness in a few coarse cells.
#[derive(Clone, Debug)]
pub struct Thumbnail {
    size: PictureSize,
    /// None for one that is not wholly in sight.
    cells: Vec<Option<i16>>,
}

impl Thumbnail {
    /// The thumbnail of `frame`.
    pub fn of(frame: &Frame) -> Self {
        Self::within(frame, |_, _| true)
    }

    /// The same of the pixels that it `shows`, by their columns and rows.
    pub(super) fn within(frame: &Frame, shows: impl Fn(usize, usize) -> bool) -> Self {
        let (size, luma) = (frame.size(), frame.luma());
        let (width, height) = (size.width as usize, size.height as usize);
        let mut sums = vec![Some(0); COLUMNS * ROWS];
        for down in 0..ROWS * SAMPLES {
            let y = (2 * down + 1) * height / (2 * ROWS * SAMPLES);
            for across in 0..COLUMNS * SAMPLES {
                let x = (2 * across + 1) * width / (2 * COLUMNS * SAMPLES);
                let level = shows(x, y).then(|| luma.get(y * width + x).copied().map_or(0, i16::from));
                let sum = &mut sums[down / SAMPLES * COLUMNS + across / SAMPLES];
                *sum = sum.zip(level).map(|(sum, level)| sum + level);
            }
        }
        Self { size, cells: sums.into_iter().map(|sum| Some(sum? / (SAMPLES * SAMPLES) as i16)).collect() }
    }

    /// Whether `later` shows the same view: most edges are where they were, whatever the light has done.
    pub fn is_same_view(&self, later: &Self) -> bool {
        let (mut edges, mut kept) = (0, 0);
        for (was, is) in
            self.steps().zip(later.steps()).filter_map(|(was, is)| was.zip(is)).filter(|(was, _)| was.abs() >= EDGE)
        {
            edges += 1;
            if is * was.signum() >= FAINT_EDGE {
                kept += 1;
            }
        }
        self.size == later.size && f64::from(kept) >= f64::from(edges) * SAME_VIEW
    }

    /// The same, where a view with too few edges to tell by counts as another.
    pub fn is_surely_same_view(&self, later: &Self) -> bool {
        let edges = self.steps().flatten().filter(|step| step.abs() >= EDGE).count();
        edges >= TELLING_EDGES && self.is_same_view(later)
    }

    /// The change in brightness from each cell to the one on its right, and to the one below it.
    fn steps(&self) -> impl Iterator<Item = Option<i16>> {
        let across = self.cells.chunks(COLUMNS).flat_map(|row| row.iter().zip(&row[1..]));
        across.chain(self.cells.iter().zip(&self.cells[COLUMNS..])).map(|(from, to)| Some((*to)? - (*from)?))
    }
}
