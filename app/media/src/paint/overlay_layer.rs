//! A drawing on a transparent layer, laid over one video frame after another.
//!
//! Frames stay in I420. Only what changed in the drawing is painted again, and only painted pixels are blended.

use std::ops::Range;

use battle::overlay::{Drawing, Primitive, Rect};
use calibration::PictureSize;
use vello_cpu::TargetInit;
use vello_cpu::color::AlphaColor;

use super::planes::premultiplied_yuv;
use super::{Painter, Planes};

/// The layer is kept track of in blocks this wide and two rows high.
const BLOCK: usize = 16;

pub(crate) struct OverlayLayer {
    drawing: Drawing,
    /// Premultiplied.
    paint: Planes,
    opacity: Planes,
    /// For each pair of rows, which blocks hold any paint.
    painted: Vec<Vec<bool>>,
    /// The same, as runs of columns.
    runs: Vec<Vec<Range<usize>>>,
    scratch: Vec<u8>,
}

impl OverlayLayer {
    /// A clear layer of an even `size`.
    pub(crate) fn new(size: PictureSize) -> Self {
        let (blocks, pairs) = ((size.width as usize).div_ceil(BLOCK), size.height as usize / 2);
        Self {
            drawing: Drawing::default(),
            paint: Planes::filled(size, [0; 3]),
            opacity: Planes::filled(size, [0; 3]),
            painted: vec![vec![false; blocks]; pairs],
            runs: vec![Vec::new(); pairs],
            scratch: Vec::new(),
        }
    }

    /// Makes the layer show `drawing`, and says whether that changed it.
    pub(crate) fn draw(&mut self, drawing: Drawing, painter: &mut Painter) -> bool {
        let changed = differences(&self.drawing.primitives, &drawing.primitives)
            .into_iter()
            .map(|primitive| painter.reach(primitive))
            .reduce(Rect::union);
        self.drawing = drawing;
        let Some(changed) = changed else { return false };
        self.repaint(changed, painter);
        true
    }

    fn repaint(&mut self, changed: Rect, painter: &mut Painter) {
        let PictureSize { width, height } = self.paint.size();
        let span = |axis: usize, step: usize, limit: u32| {
            let [low, high] = [changed.min[axis], changed.max[axis]].map(|at| (at as usize).min(limit as usize));
            low / step * step..high.next_multiple_of(step).min(limit as usize)
        };
        let (columns, rows) = (span(0, BLOCK, width), span(1, 2, height));
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let mut pixels = std::mem::take(&mut self.scratch);
        pixels.resize(pixels.len().max(columns.len() * rows.len() * 4), 0);
        let used = &mut pixels[..columns.len() * rows.len() * 4];
        let near = changed.grown(BLOCK as f32);
        let primitives: Vec<&Primitive> =
            self.drawing.primitives.iter().filter(|primitive| painter.reach(primitive).overlaps(near)).collect();
        let size = PictureSize::new(columns.len() as u32, rows.len() as u32);
        painter.render(
            primitives.into_iter(),
            [columns.start, rows.start],
            size,
            used,
            TargetInit::Clear(AlphaColor::TRANSPARENT),
        );
        for (pair, pixels) in (rows.start / 2..).zip(used.as_chunks().0.chunks_exact(columns.len() * 2)) {
            let (upper, lower) = pixels.split_at(columns.len());
            for ((block, upper), lower) in (columns.start / BLOCK..).zip(upper.chunks(BLOCK)).zip(lower.chunks(BLOCK)) {
                self.store(pair, block, upper, lower);
            }
            self.runs[pair] = runs_of(&self.painted[pair], width as usize);
        }
        self.scratch = pixels;
    }

    fn store(&mut self, pair: usize, block: usize, upper: &[[u8; 4]], lower: &[[u8; 4]]) {
        let is_clear = |row: &[[u8; 4]]| row == &[[0; 4]; BLOCK][..row.len()];
        self.painted[pair][block] = !(is_clear(upper) && is_clear(lower));
        if !self.painted[pair][block] {
            return;
        }
        let width = self.paint.size().width as usize;
        for (row, pixels) in [(2 * pair, upper), (2 * pair + 1, lower)] {
            let at = row * width + block * BLOCK;
            let targets = self.paint.plane_mut(0)[at..].iter_mut().zip(&mut self.opacity.plane_mut(0)[at..]);
            for ((paint, opacity), &[red, green, blue, alpha]) in targets.zip(pixels) {
                *paint = premultiplied_yuv([red, green, blue, alpha].map(i32::from))[0];
                *opacity = alpha;
            }
        }
        let at = (pair * width + block * BLOCK) / 2;
        for (index, ([a, b], [c, d])) in upper.as_chunks().0.iter().zip(lower.as_chunks().0).enumerate() {
            let mean = |i: usize| (i32::from(a[i]) + i32::from(b[i]) + i32::from(c[i]) + i32::from(d[i]) + 2) >> 2;
            let [_, u, v] = premultiplied_yuv([mean(0), mean(1), mean(2), mean(3)]);
            self.paint.plane_mut(1)[at + index] = u;
            self.paint.plane_mut(2)[at + index] = v;
            self.opacity.plane_mut(1)[at + index] = mean(3) as u8;
        }
    }

    /// Lays the layer over a frame of its own size.
    pub(crate) fn lay_over(&self, frame: &mut Planes) {
        let width = self.paint.size().width as usize;
        for plane in 0..3 {
            let (under, paint, opacity) =
                (frame.plane_mut(plane), self.paint.plane(plane), self.opacity.plane(plane.min(1)));
            let mut blend_run =
                |from: usize, to: usize| blend(&mut under[from..to], &paint[from..to], &opacity[from..to]);
            for (pair, runs) in self.runs.iter().enumerate() {
                for run in runs {
                    if plane == 0 {
                        blend_run(2 * pair * width + run.start, 2 * pair * width + run.end);
                        blend_run((2 * pair + 1) * width + run.start, (2 * pair + 1) * width + run.end);
                    } else {
                        blend_run((pair * width + run.start) / 2, (pair * width + run.end) / 2);
                    }
                }
            }
        }
    }
}

fn blend(under: &mut [u8], paint: &[u8], opacity: &[u8]) {
    for ((under, &paint), &opacity) in under.iter_mut().zip(paint).zip(opacity) {
        let kept = u16::from(*under) * u16::from(255 - opacity) + 128;
        *under = paint.saturating_add(((kept + (kept >> 8)) >> 8) as u8);
    }
}

fn runs_of(painted: &[bool], width: usize) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (block, _) in painted.iter().enumerate().filter(|(_, painted)| **painted) {
        let columns = block * BLOCK..((block + 1) * BLOCK).min(width);
        match runs.last_mut() {
            Some(run) if run.end == columns.start => run.end = columns.end,
            _ => runs.push(columns),
        }
    }
    runs
}

/// The primitives of either list that are left over when the rest are paired off in order.
fn differences<'a>(mut old: &'a [Primitive], new: &'a [Primitive]) -> Vec<&'a Primitive> {
    let mut unpaired = Vec::new();
    for primitive in new {
        match old.iter().position(|other| other == primitive) {
            Some(at) => {
                unpaired.extend(&old[..at]);
                old = &old[at + 1..];
            }
            None => unpaired.push(primitive),
        }
    }
    unpaired.extend(old);
    unpaired
}

#[cfg(test)]
mod tests {
    use battle::overlay::Colour;

    use super::*;

    const SIZE: PictureSize = PictureSize::new(202, 120);
    const GROUND: Colour = Colour::rgb(0x28b43c);

    fn drawing(step: f32) -> Drawing {
        let mut drawing = Drawing::default();
        drawing.plate(Rect::sized([20.0, 20.0], [190.0, 60.0]), 8.0, Colour::BLAST.faded(0.5));
        drawing.line(vec![[-9.0, 30.0 * step], [70.0 * step, 130.0]], false, 4.0, Colour::MOVE);
        drawing.text([60.0 * step, 50.0], "Åg", 24.0, Colour::WHITE);
        drawing
    }

    fn laid(steps: &[f32]) -> Planes {
        let (mut layer, mut painter, mut frame) =
            (OverlayLayer::new(SIZE), Painter::default(), Planes::plain(SIZE, GROUND));
        steps.iter().for_each(|&step| assert!(layer.draw(drawing(step), &mut painter)));
        assert!(!layer.draw(drawing(steps[steps.len() - 1]), &mut painter));
        layer.lay_over(&mut frame);
        frame
    }

    #[test]
    fn painting_only_the_changes_gives_what_painting_everything_does() {
        let (patched, whole) = (laid(&[1.0, 3.0, 2.0]), laid(&[2.0]));
        assert!(patched.bytes().iter().zip(whole.bytes()).all(|(a, b)| a.abs_diff(*b) <= 3));
        assert_ne!(whole, Planes::plain(SIZE, GROUND));
    }

    #[test]
    fn blending_in_i420_gives_the_colours_of_blending_in_rgb() {
        let (video, still) = (laid(&[1.0]).rgba().unwrap(), Painter::default().picture(&drawing(1.0), SIZE, GROUND));
        for (x, y) in [(180, 40), (200, 110)] {
            let near = (0..3).all(|channel| video[(x, y)][channel].abs_diff(still[(x, y)][channel]) <= 3);
            assert!(near, "{:?} and {:?}", video[(x, y)], still[(x, y)]);
        }
    }
}
