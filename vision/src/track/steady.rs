//! Which parts of the picture are changing, and the mean of the frames since each part last did.
//!
//! A quiet frame costs one pass that sums its blocks.

use calibration::{PictureSize, Pixel};
use multiversion::multiversion;

use crate::fit::{Area, Picture, Quad, median};

/// Pixels along a block's side.
const BLOCK: usize = 8;
/// Blocks along a side of the tiles by which the picture is searched.
const TILE: usize = 4;
/// The frames that a block must hold still for before it is read.
const CALM: u8 = 3;
/// The frames that are averaged in all, before it is read once more.
const RIPE: u8 = 9;
/// The least and the most that a block's mean grey must change by to count. Between them, noise decides.
const CHANGE: [f32; 2] = [5.0, 11.0];

/// How far a block has come since it last changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rest {
    Moving,
    Calm,
    Ripe,
}

impl Rest {
    fn after(frames: u8) -> Self {
        match frames {
            ..CALM => Self::Moving,
            CALM..RIPE => Self::Calm,
            RIPE.. => Self::Ripe,
        }
    }
}

/// The mean greys of the blocks around a tag, for telling later whether the neighbourhood is as it was.
#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings(Vec<(usize, f32)>);

/// One camera's recent frames.
#[derive(Debug)]
pub(super) struct Steady {
    size: PictureSize,
    columns: usize,
    mean: Vec<u8>,
    /// Each block's mean grey in this frame, in `mean`, and when it was last searched. Exposure is divided out.
    now: Vec<f32>,
    levels: Vec<f32>,
    searched: Vec<f32>,
    /// The frames in each block's mean.
    ages: Vec<u8>,
    /// How far each block had come when it was last searched.
    seen_at: Vec<Rest>,
    /// Whether each block changed in this frame.
    changed: Vec<bool>,
    threshold: f32,
}

impl Steady {
    /// Starts from a picture that has just been searched.
    pub(super) fn new(picture: Picture, size: PictureSize) -> Self {
        let (columns, rows) = (picture.width.div_ceil(BLOCK), picture.height.div_ceil(BLOCK));
        let mut now = vec![0.0; columns * rows];
        block_means(picture, &mut now);
        Self {
            size,
            columns,
            mean: picture.pixels.to_vec(),
            levels: now.clone(),
            searched: vec![f32::MIN; now.len()],
            ages: vec![1; now.len()],
            seen_at: vec![Rest::Calm; now.len()],
            changed: vec![false; now.len()],
            threshold: CHANGE[0],
            now,
        }
    }

    pub(super) fn size(&self) -> PictureSize {
        self.size
    }

    /// The mean of the recent frames.
    pub(super) fn picture(&self) -> Picture<'_> {
        Picture::new(&self.mean, self.size)
    }

    /// Takes in the next frame, which must be of the same size.
    pub(super) fn update(&mut self, picture: Picture) {
        block_means(picture, &mut self.now);
        let some = || self.now.iter().zip(&self.levels).step_by((self.now.len() / 200) | 1);
        let exposure = median(some().map(|(now, level)| (level + 1.0) / (now + 1.0))).clamp(0.88, 1.14);
        let noise = median(some().map(|(now, level)| (now * exposure - level).abs()));
        self.threshold = (7.0 * noise).clamp(CHANGE[0], CHANGE[1]);
        for ((now, level), changed) in self.now.iter_mut().zip(&self.levels).zip(&mut self.changed) {
            *now *= exposure;
            *changed = (*now - level).abs() > self.threshold;
        }
        for (row, changed) in self.changed.chunks(self.columns).enumerate().filter(|(_, row)| row.contains(&true)) {
            for column in (0..self.columns).filter(|&column| changed[column]) {
                for start in (row.saturating_sub(1)..row + 2).map(|row| row * self.columns) {
                    let near = start + column.saturating_sub(1)..start + self.columns.min(column + 2);
                    self.ages.get_mut(near.clone()).unwrap_or_default().fill(0);
                    self.seen_at.get_mut(near).unwrap_or_default().fill(Rest::Moving);
                }
            }
        }
        self.average(picture);
    }

    fn average(&mut self, picture: Picture) {
        for (row, ages) in self.ages.chunks_mut(self.columns).enumerate() {
            if ages.iter().fold(RIPE, |least, &age| least.min(age)) == RIPE {
                continue;
            }
            let mut next = 0;
            for run in ages.chunk_by_mut(|a, b| a == b) {
                let (first, age) = (next, run[0]);
                next += run.len();
                if age == RIPE {
                    continue;
                }
                run.fill(age + 1);
                for block in row * self.columns + first..row * self.columns + next {
                    self.levels[block] += (self.now[block] - self.levels[block]) / f32::from(age + 1);
                }
                for start in (row * BLOCK..picture.height.min((row + 1) * BLOCK)).map(|y| y * picture.width) {
                    let pixels = start + first * BLOCK..start + picture.width.min(next * BLOCK);
                    blend(&mut self.mean[pixels.clone()], &picture.pixels[pixels], age + 1);
                }
            }
        }
    }

    fn blocks(&self, quad: &Quad, margin: f64) -> impl Iterator<Item = usize> + use<> {
        let corners = quad.corners().map(|corner| [corner.x as f32, corner.y as f32]);
        let Area { columns, rows } = self.picture().around(corners, (margin * quad.side()) as f32);
        let stride = self.columns;
        let span = |pixels: &std::ops::Range<usize>| pixels.start / BLOCK..pixels.end.div_ceil(BLOCK);
        span(&rows).flat_map(move |row| span(&columns).map(move |column| row * stride + column))
    }

    /// Whether any of `quad` changed in this frame.
    pub(super) fn stirred(&self, quad: &Quad) -> bool {
        self.blocks(quad, 0.0).any(|block| self.changed[block])
    }

    /// How far nearly all of `quad` has come. A block or two may flicker at an edge for ever.
    pub(super) fn rest(&self, quad: &Quad) -> Rest {
        let mut counts = [0; 3];
        self.blocks(quad, 0.0).for_each(|block| counts[Rest::after(self.ages[block]) as usize] += 1);
        let few = counts.iter().sum::<usize>() / 5;
        match counts {
            [moving, ..] if moving > few => Rest::Moving,
            [moving, calm, _] if moving + calm > few => Rest::Calm,
            _ => Rest::Ripe,
        }
    }

    /// How many pixels changed in this frame, of those that `count`.
    pub(super) fn changed_area(&self, count: impl Fn(Pixel) -> bool) -> usize {
        let rows = self.changed.chunks(self.columns).enumerate().filter(|(_, row)| row.contains(&true));
        let blocks = rows.flat_map(|(y, row)| (0..row.len()).filter(|&x| row[x]).map(move |x| [x, y]));
        let middles = blocks.map(|block| block.map(|index| (index * BLOCK + BLOCK / 2) as f64));
        middles.filter(|&[x, y]| count(Pixel::new(x, y))).count() * BLOCK * BLOCK
    }

    /// Makes every block news again.
    pub(super) fn forget_searches(&mut self) {
        self.searched.fill(f32::MIN);
        self.seen_at.fill(Rest::Moving);
    }

    pub(super) fn surroundings(&self, quad: &Quad) -> Surroundings {
        let own: Vec<usize> = self.blocks(quad, 0.2).collect();
        let around = self.blocks(quad, 1.3).filter(|block| own.binary_search(block).is_err());
        Surroundings(around.map(|block| (block, self.levels[block])).collect())
    }

    /// The share of the surroundings that look as they did.
    pub(super) fn likeness(&self, Surroundings(then): &Surroundings) -> f32 {
        let alike = then.iter().filter(|&&(block, level)| (self.levels[block] - level).abs() < 1.5 * self.threshold);
        alike.count() as f32 / then.len().max(1) as f32
    }

    /// The areas that have come to rest looking new since they were last searched, with `margin` pixels to spare,
    /// and whether any is ripe. They now count as searched.
    pub(super) fn take_news(&mut self, margin: usize) -> Vec<(Area, Rest)> {
        let wide = self.columns.div_ceil(TILE);
        let mut tiles = vec![Rest::Moving; wide * (self.ages.len() / self.columns).div_ceil(TILE)];
        for (block, (&age, seen_at)) in self.ages.iter().zip(&mut self.seen_at).enumerate() {
            let rest = Rest::after(age);
            if rest <= *seen_at {
                continue;
            }
            *seen_at = rest;
            if (self.levels[block] - self.searched[block]).abs() > 2.0 * self.threshold {
                let tile = &mut tiles[block / self.columns / TILE * wide + block % self.columns / TILE];
                *tile = rest.max(*tile);
            }
            if rest == Rest::Ripe {
                self.searched[block] = self.levels[block];
            }
        }
        let pixels = |tiles: std::ops::Range<usize>, limit: u32| {
            (tiles.start * TILE * BLOCK).saturating_sub(margin)..(tiles.end * TILE * BLOCK + margin).min(limit as usize)
        };
        let areas = clusters(&mut tiles, wide).into_iter();
        areas
            .map(|(Area { columns, rows }, rest)| {
                (Area { columns: pixels(columns, self.size.width), rows: pixels(rows, self.size.height) }, rest)
            })
            .collect()
    }
}

/// The bounds of each group of tiles that are at most one apart, with the furthest that any of them has come.
fn clusters(tiles: &mut [Rest], wide: usize) -> Vec<(Area, Rest)> {
    let mut found = Vec::new();
    for seed in 0..tiles.len() {
        let mut rest = std::mem::replace(&mut tiles[seed], Rest::Moving);
        if rest == Rest::Moving {
            continue;
        }
        let mut bounds = Area { columns: seed % wide..seed % wide, rows: seed / wide..seed / wide };
        let mut open = vec![(seed % wide, seed / wide)];
        while let Some((x, y)) = open.pop() {
            bounds.columns = bounds.columns.start.min(x)..bounds.columns.end.max(x + 1);
            bounds.rows = bounds.rows.start.min(y)..bounds.rows.end.max(y + 1);
            for y in y.saturating_sub(2)..(y + 3).min(tiles.len() / wide) {
                for x in x.saturating_sub(2)..(x + 3).min(wide) {
                    let near = std::mem::replace(&mut tiles[y * wide + x], Rest::Moving);
                    open.extend((near != Rest::Moving).then_some((x, y)));
                    rest = rest.max(near);
                }
            }
        }
        found.push((bounds, rest));
    }
    found
}

/// The mean grey of each block. A ragged last column is left at zero.
#[multiversion(targets("x86_64+avx2"))]
fn block_means(picture: Picture, means: &mut [f32]) {
    let mut sums = vec![0u16; picture.width];
    let bands = picture.pixels.chunks(picture.width.max(1) * BLOCK);
    for (band, means) in bands.zip(means.chunks_mut(picture.width.div_ceil(BLOCK).max(1))) {
        sums.fill(0);
        for row in band.chunks_exact(picture.width) {
            for (sum, &grey) in sums.iter_mut().zip(row) {
                *sum += u16::from(grey);
            }
        }
        let share = 1.0 / (band.len() / picture.width * BLOCK) as f32;
        for (mean, columns) in means.iter_mut().zip(sums.as_chunks::<BLOCK>().0) {
            *mean = f32::from(columns.iter().sum::<u16>()) * share;
        }
    }
}

/// Makes `mean` the mean of `count` frames, of which `latest` is the last.
#[multiversion(targets("x86_64+avx2"))]
fn blend(mean: &mut [u8], latest: &[u8], count: u8) {
    let share = 256 / u16::from(count);
    for (mean, &grey) in mean.iter_mut().zip(latest) {
        *mean = ((u16::from(*mean) * (256 - share) + u16::from(grey) * share + 128) >> 8) as u8;
    }
}
