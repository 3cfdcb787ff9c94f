//! Reads the id from a face's cells.

use tabletop::TagId;

use super::face::Face;
use crate::cells::MAX_SIDE;
use crate::codebook::Codebook;

/// The chance that may be taken of random cells passing for some tag, when deciding how many may be wrong.
const CHANCE: f64 = 3e-3;
/// The cells that are overruled may together be this sure of themselves, where one crisp cell is 1.
const MOST_OVERRULED: f64 = 1.3;

/// An id, and how far the face is turned from upright.
pub(super) struct Reading {
    pub(super) id: TagId,
    /// The corner of the quad that is the tag's top left.
    pub(super) first_corner: usize,
}

pub(super) struct Decoder {
    pub(super) book: &'static Codebook,
    /// The most cells that may be overruled.
    tolerance: u32,
    /// How often random cells are exactly some tag.
    chance: f64,
}

impl Decoder {
    pub(super) fn new(book: &'static Codebook) -> Self {
        let bits = book.family().cells().pow(2) as u32;
        let chance = 4.0 * book.codes().len() as f64 / 2_f64.powi(bits as i32);
        let ways = |wrong: u32| (0..wrong).map(|i| f64::from(bits - i) / f64::from(i + 1)).product::<f64>();
        let within = |most: u32| (0..=most).map(ways).sum::<f64>();
        Self { book, tolerance: (1..=4).take_while(|&most| chance * within(most) < CHANCE).count() as u32, chance }
    }

    /// The tag that `face` shows, if any.
    pub(super) fn read(&self, face: &Face) -> Option<Reading> {
        let cells = Cells::of(face)?;
        // Blur drags a lone cell towards its neighbours' grey, and sharpening pulls it back.
        [0.0, 0.25, 0.7].into_iter().find_map(|sharpening| self.identify(&cells, sharpening))
    }

    fn identify(&self, cells: &Cells, sharpening: f64) -> Option<Reading> {
        let n = self.book.family().cells();
        let mut data = cells.data(sharpening)?;
        for first_corner in 0..4 {
            let seen = data.iter().rev().fold(0_u64, |code, &cell| code << 1 | u64::from(cell > 0.0));
            let near = self.book.codes().iter().zip(0..).map(|(code, id)| (code ^ seen, id));
            for (wrong, id) in near.filter(|(wrong, _)| wrong.count_ones() <= self.tolerance) {
                if self.is_convincing(cells, &data, wrong, sharpening) {
                    return Some(Reading { id: TagId(id), first_corner });
                }
            }
            data = (0..n * n).map(|bit| data[bit % n * n + n - 1 - bit / n]).collect();
        }
        None
    }

    /// The likelier a match is by chance, the more the face must look like print.
    fn is_convincing(&self, cells: &Cells, data: &[f64], wrong: u64, sharpening: f64) -> bool {
        let sureness = data.iter().map(|cell| cell.abs().min(1.0));
        let overruled: f64 =
            sureness.clone().enumerate().filter(|(bit, _)| wrong >> bit & 1 == 1).map(|(_, sure)| sure).sum();
        let faint = sureness.filter(|&sure| sure < 0.3).count();
        let odds = self.chance * (0..wrong.count_ones()).map(|i| data.len() as f64 / f64::from(i + 1)).product::<f64>();
        let (most_flaws, most_faint) = match odds {
            ..1e-6 => (8, data.len()),
            ..5e-5 => (4, data.len() / 3),
            ..1e-3 => (1, data.len() / 5),
            _ if sharpening > 0.5 => return false,
            _ => (0, 1),
        };
        overruled <= MOST_OVERRULED && faint <= most_faint && cells.flaws() <= most_flaws
    }
}

/// The lightness of each cell of a face, margin included, from -1 to 1.
struct Cells {
    lightness: [[f64; MAX_SIDE]; MAX_SIDE],
    /// Cells along the black square.
    side: usize,
}

impl Cells {
    fn of(face: &Face) -> Option<Self> {
        let shades = face.shades()?;
        // Several samples of a large cell average out the noise.
        let spots: &[[f64; 2]] = if face.cell_length() > 4.0 {
            &[[-0.17, -0.17], [0.17, -0.17], [0.17, 0.17], [-0.17, 0.17]]
        } else {
            &[[0.0; 2]]
        };
        let mut lightness = [[1.0; MAX_SIDE]; MAX_SIDE];
        for (row, line) in lightness.iter_mut().enumerate().take(face.side + 2) {
            for (column, cell) in line.iter_mut().enumerate().take(face.side + 2) {
                let [x, y] = [column as f64 - 0.5, row as f64 - 0.5];
                if let Some(sum) = spots.iter().map(|spot| face.grey([x + spot[0], y + spot[1]])).sum::<Option<f64>>() {
                    *cell = shades.lightness([x, y], sum / spots.len() as f64);
                }
            }
        }
        Some(Self { lightness, side: face.side })
    }

    /// The data cells, row by row, rescaled so that their own dark and light groups lie at -1 and 1.
    fn data(&self, sharpening: f64) -> Option<Vec<f64>> {
        let (at, inside) = (&self.lightness, 2..self.side);
        let sharpened = |(row, column): (usize, usize)| {
            let around = at[row - 1][column] + at[row + 1][column] + at[row][column - 1] + at[row][column + 1];
            at[row][column] + sharpening * (at[row][column] - around / 4.0) * 2.0
        };
        let data: Vec<f64> =
            inside.clone().flat_map(|row| inside.clone().map(move |column| (row, column))).map(sharpened).collect();
        let (mut middle, mut half) = (0.0, 1.0);
        for _ in 0..3 {
            let mean = |light: bool| {
                let group = data.iter().filter(|&&cell| (cell > middle) == light);
                Some(group.clone().sum::<f64>() / group.count() as f64).filter(|mean| mean.is_finite())
            };
            let (dark, light) = (mean(false)?, mean(true)?);
            (middle, half) = ((light + dark) / 2.0, (light - dark) / 2.0);
        }
        (half > 0.35).then(|| data.iter().map(|cell| (cell - middle) / half).collect())
    }

    /// Border cells that are light, and margin cells beside them that are dark.
    fn flaws(&self) -> usize {
        let (at, last) = (&self.lightness, self.side);
        let ring =
            |near: usize, far: usize| (1..=last).flat_map(move |i| [at[near][i], at[far][i], at[i][near], at[i][far]]);
        ring(1, last).filter(|&cell| cell > 0.0).count() + ring(0, last + 1).filter(|&cell| cell < 0.0).count()
    }
}
