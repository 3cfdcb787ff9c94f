//! Gradient descent on fresh scenes, by Muon: momentum whose every direction is given the same length.

use nalgebra::{DMatrix, DMatrixView};
use pips::network::{Layer, Maps, Network};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::loss::Loss;
use crate::{Random, Scene};

const SCENES_A_STEP: u64 = 8;
/// The first steps are this long, and the rest shorten evenly to nothing.
const RATE: f32 = 0.02;
const MOMENTUM: f32 = 0.92;
/// The share of each weight that is lost in a step of unit length.
const DECAY: f32 = 0.06;
const STEPS_A_REPORT: u32 = 200;

/// How the last steps went. No scene is seen twice, so these are also figures for scenes that it has not seen.
pub struct Progress {
    /// How many steps are done.
    pub step: u32,
    /// The mean loss of a scene.
    pub loss: f32,
    /// The share of faces that were read right.
    pub read: f32,
}

/// Trains a network from nothing. The same `seed` gives the same weights on one kind of processor, with any threads.
pub fn train(seed: u64, steps: u32, mut report: impl FnMut(Progress)) -> Network {
    let mut network = untrained(seed);
    let mut momenta: Vec<DMatrix<f32>> = network.layers.iter().map(|layer| &layer.weights * 0.0).collect();
    let (mut total, mut faces, mut read) = (0.0, 0, 0);
    for step in 1..=steps {
        let first = (seed << 32) + u64::from(step) * SCENES_A_STEP;
        let lessons: Vec<_> = (first..first + SCENES_A_STEP)
            .into_par_iter()
            .map(|seed| gradients(&network, &Scene::draw(seed)))
            .collect();
        let rate = RATE * (1.0 - (step - 1) as f32 / steps as f32);
        network.layers.par_iter_mut().zip(&mut momenta).enumerate().for_each(|(index, (layer, momentum))| {
            let gradient: DMatrix<f32> = lessons.iter().map(|(_, gradients)| &gradients[index]).sum();
            *momentum = &*momentum * MOMENTUM + &gradient;
            layer.weights = &layer.weights * (1.0 - rate * DECAY) - orthogonal(&*momentum * MOMENTUM + gradient) * rate;
        });
        for (loss, _) in &lessons {
            (total, faces, read) = (total + loss.total, faces + loss.faces, read + loss.read);
        }
        if step % STEPS_A_REPORT == 0 {
            let loss = total / (STEPS_A_REPORT as f32 * SCENES_A_STEP as f32);
            report(Progress { step, loss, read: read as f32 / faces as f32 });
            (total, faces, read) = (0.0, 0, 0);
        }
    }
    network
}

/// With He's spread of weights, which keeps a signal's size through rectified layers.
fn untrained(seed: u64) -> Network {
    let mut random = Random::seed_from_u64(seed);
    Network::new(|rows, columns| {
        DMatrix::from_fn(rows, columns, |_, _| random.random_range(-1.0..1.0) * (6.0 / columns as f32).sqrt())
    })
}

/// A scene's loss, and its derivative by each layer's weights.
fn gradients(network: &Network, scene: &Scene) -> (Loss, Vec<DMatrix<f32>>) {
    let colours = scene.picture.pixels().map(|pixel| pixel.0.map(f32::from));
    let mut maps = vec![Maps::of_colours(scene.picture.width() as usize, colours)];
    for (index, layer) in network.layers.iter().enumerate() {
        maps.push(layer.apply(&maps[index]));
    }
    let loss = Loss::of(&maps[network.layers.len()], &scene.labels);
    let (mut by_output, mut by_weights) = (loss.gradient.clone(), Vec::new());
    for (index, (layer, input)) in network.layers.iter().zip(&maps).enumerate().rev() {
        by_weights.insert(0, weight_gradient(layer, input, &by_output));
        if index > 0 {
            by_output = input_gradient(layer, input, &by_output);
        }
    }
    (loss, by_weights)
}

fn weight_gradient(layer: &Layer, input: &Maps, by_output: &DMatrix<f32>) -> DMatrix<f32> {
    let mut gradient = DMatrix::zeros(layer.weights.nrows(), layer.weights.ncols());
    for batch in layer.batches(input) {
        let patches = layer.patches(input, batch.clone());
        let (rows, columns) = patches.shape();
        let transposed = DMatrixView::from_slice_with_strides(patches.as_slice(), columns, rows, rows, 1);
        gradient.gemm(1.0, &by_output.columns_range(batch), &transposed, 1.0);
    }
    gradient
}

/// The derivative by the last layer's output, before that was rectified into this `input`.
fn input_gradient(layer: &Layer, input: &Maps, by_output: &DMatrix<f32>) -> DMatrix<f32> {
    let (mut gradient, transposed) = (&input.values * 0.0, layer.weights.transpose());
    for batch in layer.batches(input) {
        let by_patches = &transposed * by_output.columns_range(batch.clone());
        layer.runs(input, batch, |start, run| {
            let sums = gradient.as_mut_slice()[run].iter_mut();
            sums.zip(&by_patches.as_slice()[start..]).for_each(|(sum, term)| *sum += term);
        });
    }
    let pairs = gradient.as_mut_slice().iter_mut().zip(input.values.as_slice());
    pairs.for_each(|(slope, &value)| *slope = if value > 0.0 { *slope } else { 0.0 });
    gradient
}

/// A wide matrix with all its singular values brought near to 1, by Newton-Schulz iteration.
fn orthogonal(matrix: DMatrix<f32>) -> DMatrix<f32> {
    (0..5).fold(&matrix / (matrix.norm() + f32::EPSILON), |matrix, _| {
        let gram = &matrix * matrix.transpose();
        (&gram * &gram * 2.0315 - &gram * 4.775) * &matrix + matrix * 3.4445
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layers_gradient_is_the_slope_of_the_loss() {
        const STEP: f32 = 1e-3;
        let (network, scene) = (untrained(3), Scene::draw(4));
        let (loss, slopes) = gradients(&network, &scene);
        assert!(loss.faces > 0);
        for (index, slope) in slopes.iter().enumerate() {
            let [down, up] = [-STEP, STEP].map(|by| {
                let mut moved = network.clone();
                moved.layers[index].weights += slope.normalize() * by;
                gradients(&moved, &scene).0.total
            });
            let ratio = (up - down) / (2.0 * STEP) / slope.norm();
            assert!((ratio - 1.0).abs() < 0.05, "{ratio} in layer {index}");
        }
    }

    #[test]
    fn a_seed_gives_the_same_weights() {
        let [first, again, other] = [5, 5, 6].map(|seed| train(seed, 2, |_| {}).to_bytes());
        assert!(first == again && first != other);
    }
}
