//! How far the network's output for a scene is from the truth, and which way.

use nalgebra::DMatrix;
use pips::network::{EDGE, EDGES, Maps, STRIDE, channel, face_odds, sigmoid};

use crate::Label;
use crate::paint::Spot;

/// A cell this near to the middle of a top, in pixels, must find the die. One this near may, and must read it.
const ON_TOP: f32 = 3.2;
const NEAR_TOP: f32 = 5.5;
/// A die may be found or not if less than this share of its top shows, or if its size is out by up to this ratio.
const LEAST_SHOWN: f32 = 0.6;
const SIZE_LEEWAY: f32 = 1.3;
/// What a wrong face and a wrong place count for in each cell, beside a wrong presence.
const FACE_WEIGHT: f32 = 0.6;
const PLACE_WEIGHT: f32 = 0.3;

/// The sum of the cross-entropies of presence and face, and the Huber losses of place and size.
pub(crate) struct Loss {
    pub(crate) total: f32,
    /// Its derivative by each output.
    pub(crate) gradient: DMatrix<f32>,
    /// How many cells had a face to read, and how many gave the right one over an even chance.
    pub(crate) faces: u32,
    pub(crate) read: u32,
}

impl Loss {
    pub(crate) fn of(output: &Maps, labels: &[Label]) -> Self {
        let gradient = DMatrix::zeros(output.values.nrows(), output.values.ncols());
        let mut loss = Self { total: 0.0, gradient, faces: 0, read: 0 };
        let may_be_found = |label: &&Label| (EDGES.start / SIZE_LEEWAY..EDGES.end * SIZE_LEEWAY).contains(&label.edge);
        for index in 0..output.values.ncols() {
            let at = Spot::new((index % output.width) as f32, (index / output.width) as f32) * STRIDE as f32;
            let (cell, distance) = (output.cell(index), |label: &Label| (label.top - at).norm());
            match labels.iter().filter(may_be_found).find(|label| distance(label) < NEAR_TOP) {
                None => loss.add_presence(index, cell, 0.0),
                Some(label) if label.shown >= LEAST_SHOWN => {
                    loss.add_die(index, cell, at, label);
                    if distance(label) < ON_TOP && EDGES.contains(&label.edge) {
                        loss.add_presence(index, cell, 1.0);
                    }
                }
                Some(_) => {}
            }
        }
        loss
    }

    fn add_presence(&mut self, index: usize, cell: &[f32], truth: f32) {
        let miss = sigmoid(cell[channel::PRESENCE]) - truth;
        self.total -= (1.0 - miss.abs()).max(f32::EPSILON).ln();
        self.gradient[(channel::PRESENCE, index)] = miss;
    }

    fn add_die(&mut self, index: usize, cell: &[f32], at: Spot, label: &Label) {
        let (odds, truth) = (face_odds(cell), label.pips.map_or(6, |pips| usize::from(pips) - 1));
        self.total -= FACE_WEIGHT * odds[truth].max(f32::EPSILON).ln();
        self.faces += 1;
        self.read += u32::from(odds[truth] > 0.5);
        for (face, channel) in channel::FACES.enumerate() {
            self.gradient[(channel, index)] = FACE_WEIGHT * (odds[face] - f32::from(face == truth));
        }
        let [top, centre] = [label.top, label.centre].map(|spot| (spot - at) / STRIDE as f32);
        let truths = [top.x, top.y, centre.x, centre.y, 2.0 * (label.edge / EDGE).log2()];
        for (channel, truth) in channel::TOP.chain(channel::CENTRE).chain([channel::SIZE]).zip(truths) {
            let (miss, slope) = (cell[channel] - truth, (cell[channel] - truth).clamp(-1.0, 1.0));
            self.total += PLACE_WEIGHT * slope * (miss - slope / 2.0);
            self.gradient[(channel, index)] = PLACE_WEIGHT * slope;
        }
    }
}
