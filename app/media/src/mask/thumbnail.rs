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

/// A frame's brightness in a few coarse cells.
#[derive(Clone, Debug)]
pub struct Thumbnail {
    size: PictureSize,
    cells: Vec<i16>,
}

impl Thumbnail {
    /// The thumbnail of `frame`.
    pub fn of(frame: &Frame) -> Self {
        let (size, luma) = (frame.size(), frame.luma());
        let (width, height) = (size.width as usize, size.height as usize);
        let mut sums = vec![0; COLUMNS * ROWS];
        for down in 0..ROWS * SAMPLES {
            let start = (2 * down + 1) * height / (2 * ROWS * SAMPLES) * width;
            for across in 0..COLUMNS * SAMPLES {
                let level = luma.get(start + (2 * across + 1) * width / (2 * COLUMNS * SAMPLES));
                sums[down / SAMPLES * COLUMNS + across / SAMPLES] += level.copied().map_or(0, i16::from);
            }
        }
        Self { size, cells: sums.into_iter().map(|sum| sum / (SAMPLES * SAMPLES) as i16).collect() }
    }

    /// Whether `later` shows the same view: most edges are where they were, whatever the light has done.
    pub fn is_same_view(&self, later: &Self) -> bool {
        let (mut edges, mut kept) = (0, 0);
        for (was, is) in self.steps().zip(later.steps()).filter(|(was, _)| was.abs() >= EDGE) {
            edges += 1;
            if is * was.signum() >= FAINT_EDGE {
                kept += 1;
            }
        }
        self.size == later.size && f64::from(kept) >= f64::from(edges) * SAME_VIEW
    }

    /// The change in brightness from each cell to the one on its right, and to the one below it.
    fn steps(&self) -> impl Iterator<Item = i16> {
        let across = self.cells.chunks(COLUMNS).flat_map(|row| row.windows(2).map(|pair| pair[1] - pair[0]));
        across.chain(self.cells.iter().zip(&self.cells[COLUMNS..]).map(|(above, below)| below - above))
    }
}
