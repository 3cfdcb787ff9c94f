//! A rectangle of values, one for each cell of a picture.

use std::ops::{Add, Mul, Range};

use nalgebra::Vector2;

/// A column and a row, which may be outside the plane.
pub(crate) type Cell = Vector2<i32>;
/// A place in a plane, or a step across it, in cells. Cells' centres are at whole numbers.
pub(crate) type Spot = Vector2<f32>;

/// The cell that `spot` is in.
pub(crate) fn cell_of(spot: Spot) -> Cell {
    spot.map(|at| at.round() as i32)
}

/// Each `step`th cell of some columns and rows, row by row.
pub(crate) fn cells(columns: Range<i32>, rows: Range<i32>, step: usize) -> impl Iterator<Item = Cell> + Clone {
    rows.step_by(step).flat_map(move |y| columns.clone().step_by(step).map(move |x| Cell::new(x, y)))
}

/// Each `step`th cell within `reach` of `middle` along both axes.
pub(crate) fn cells_around(middle: Cell, reach: i32, step: usize) -> impl Iterator<Item = Cell> + Clone {
    cells(middle.x - reach..middle.x + reach + 1, middle.y - reach..middle.y + reach + 1, step)
}

#[derive(Clone, Debug)]
pub(crate) struct Plane<T> {
    size: Cell,
    values: Vec<T>,
}

impl<T: Copy> Plane<T> {
    pub(crate) fn filled(size: Cell, value: T) -> Self {
        Self { size, values: vec![value; (size.x * size.y) as usize] }
    }

    pub(crate) fn from_fn(size: Cell, mut value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity((size.x * size.y) as usize);
        for y in 0..size.y {
            values.extend((0..size.x).map(|x| value(Cell::new(x, y))));
        }
        Self { size, values }
    }

    /// The number of columns and rows.
    pub(crate) fn size(&self) -> Cell {
        self.size
    }

    pub(crate) fn values(&self) -> &[T] {
        &self.values
    }

    /// Each `step`th cell.
    pub(crate) fn cells(&self, step: usize) -> impl Iterator<Item = Cell> + Clone + use<T> {
        cells(0..self.size.x, 0..self.size.y, step)
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> Option<usize> {
        let is_inside = (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32;
        is_inside.then(|| cell.y as usize * self.size.x as usize + cell.x as usize)
    }

    #[inline(always)]
    pub(crate) fn get(&self, cell: Cell) -> Option<T> {
        Some(self.values[self.index(cell)?])
    }

    /// The value of `cell`, or of the nearest one on the edge.
    #[inline(always)]
    pub(crate) fn at(&self, cell: Cell) -> T {
        let (x, y) = (cell.x.min(self.size.x - 1).max(0), cell.y.min(self.size.y - 1).max(0));
        self.values[y as usize * self.size.x as usize + x as usize]
    }

    /// Does nothing outside the plane.
    #[inline(always)]
    pub(crate) fn set(&mut self, cell: Cell, value: T) {
        if let Some(index) = self.index(cell) {
            self.values[index] = value;
        }
    }

    /// Each value merged with all those within `reach` along both axes, as by taking the greatest.
    fn spread(&self, reach: i32, merge: impl Fn(T, T) -> T) -> Self {
        let width = self.size.x as usize;
        let merge_into =
            |into: &mut [T], from: &[T]| into.iter_mut().zip(from).for_each(|(own, other)| *own = merge(*own, *other));
        let merge_shifted = |into: &mut [T], from: &[T], by: usize| {
            let by = by.min(from.len());
            merge_into(into, &from[by..]);
            merge_into(&mut into[by..], from);
        };
        let mut across = self.clone();
        for (into, from) in across.values.chunks_mut(width).zip(self.values.chunks(width)) {
            (1..=reach as usize).for_each(|by| merge_shifted(into, from, by));
        }
        let mut both = across.clone();
        (1..=reach as usize).for_each(|by| merge_shifted(&mut both.values, &across.values, by * width));
        both
    }

    /// A function of each value and its two neighbours along the row, or with `is_down` along the column. Beyond the
    /// edge, a value is its own neighbour.
    fn of_neighbours<U>(&self, is_down: bool, value: impl Fn([T; 3]) -> U) -> Plane<U> {
        let mut values = Vec::with_capacity(self.values.len());
        for y in 0..self.size.y {
            let row = self.row(y);
            if is_down {
                let columns = self.row(y - 1).iter().zip(row).zip(self.row(y + 1));
                values.extend(columns.map(|((&before, &own), &after)| value([before, own, after])));
            } else {
                let at_end = |x: i32| value([-1, 0, 1].map(|by| self.at(Cell::new(x + by, y))));
                values.push(at_end(0));
                values.extend(row.windows(3).map(|three| value([three[0], three[1], three[2]])));
                values.extend((row.len() > 1).then(|| at_end(self.size.x - 1)));
            }
        }
        Plane { size: self.size, values }
    }

    /// One row, or the nearest one to it.
    #[inline(always)]
    fn row(&self, y: i32) -> &[T] {
        &self.values[(y.clamp(0, self.size.y - 1) * self.size.x) as usize..][..self.size.x as usize]
    }

    /// A function of its values and those of another plane of its size.
    pub(crate) fn with<U: Copy, V>(&self, other: &Plane<U>, value: impl Fn(T, U) -> V) -> Plane<V> {
        Plane {
            size: self.size,
            values: self.values.iter().zip(&other.values).map(|(&own, &other)| value(own, other)).collect(),
        }
    }

    pub(crate) fn map<U>(&self, value: impl FnMut(T) -> U) -> Plane<U> {
        Plane { size: self.size, values: self.values.iter().copied().map(value).collect() }
    }
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Plane<T> {
    /// The value between cells, by bilinear interpolation.
    #[inline(always)]
    pub(crate) fn between(&self, spot: Spot) -> T {
        // Truncating is quicker than flooring, and is the same inside the plane.
        let first = spot.map(|at| at as i32);
        let (right, down) = ((spot.x - first.x as f32).max(0.0), (spot.y - first.y as f32).max(0.0));
        let (above, below) = (self.row(first.y), self.row(first.y + 1));
        let (left, next) =
            (first.x.clamp(0, self.size.x - 1) as usize, (first.x + 1).clamp(0, self.size.x - 1) as usize);
        mix(mix(above[left], above[next], right), mix(below[left], below[next], right), down)
    }

    /// A plane of `size` that has these values at every `step`th cell, and is bilinear between them.
    pub(crate) fn enlarged(&self, step: i32, size: Cell) -> Self {
        let share = |at: i32| (at % step) as f32 / step as f32;
        let mut values = Vec::with_capacity((size.x * size.y + step) as usize);
        for y in 0..size.y {
            let knot = |x: i32| mix(self.at(Cell::new(x, y / step)), self.at(Cell::new(x, y / step + 1)), share(y));
            for first in (0..size.x).step_by(step as usize) {
                let (from, to) = (knot(first / step), knot(first / step + 1));
                values.extend((0..step.min(size.x - first)).map(|x| mix(from, to, x as f32 / step as f32)));
            }
        }
        Self { size, values }
    }

    /// Blurred by a binomial kernel three cells wide.
    pub(crate) fn smoothed(&self) -> Self {
        let blur = |[before, own, after]: [T; 3]| (before + after) * 0.25 + own * 0.5;
        self.of_neighbours(false, blur).of_neighbours(true, blur)
    }
}

#[inline(always)]
fn mix<T: Add<Output = T> + Mul<f32, Output = T>>(from: T, to: T, share: f32) -> T {
    from * (1.0 - share) + to * share
}

impl Plane<f32> {
    /// The length of the gradient, in values a cell.
    pub(crate) fn steepness(&self) -> Self {
        let [across, down] =
            [false, true].map(|is_down| self.of_neighbours(is_down, |[before, _, after]| (after - before) / 2.0));
        across.with(&down, |across, down| (across * across + down * down).sqrt())
    }

    /// With every gap filled that is at most twice `reach` wide: a morphological closing.
    pub(crate) fn closed(&self, reach: i32) -> Self {
        self.spread(reach, |a, b| if b > a { b } else { a }).spread(reach, |a, b| if b < a { b } else { a })
    }

    /// The mean of the square within `reach` of each `step`th cell, as a smaller plane.
    pub(crate) fn means(&self, reach: i32, step: i32) -> Self {
        Self::from_fn(self.size.map(|side| (side + step - 1) / step), |cell| {
            let low = (cell * step).add_scalar(-reach).sup(&Cell::zeros());
            let high = (cell * step).add_scalar(reach + 1).inf(&self.size);
            let row_sum = |y| self.row(y)[low.x as usize..high.x as usize].iter().sum::<f32>();
            (low.y..high.y).map(row_sum).sum::<f32>() / (high - low).product() as f32
        })
    }
}

impl Plane<bool> {
    /// The cells within `reach` of a true one, along both axes.
    pub(crate) fn dilated(&self, reach: i32) -> Self {
        self.spread(reach, |a, b| a | b)
    }

    /// The cells of each connected region of true ones.
    pub(crate) fn regions(&self) -> Vec<Vec<Cell>> {
        let (mut left, mut regions) = (self.clone(), Vec::new());
        for seed in self.cells(1) {
            let (mut region, mut edge) = (Vec::new(), vec![seed]);
            while let Some(cell) = edge.pop() {
                if left.get(cell) == Some(true) {
                    left.set(cell, false);
                    region.push(cell);
                    edge.extend([Cell::x(), -Cell::x(), Cell::y(), -Cell::y()].map(|step| cell + step));
                }
            }
            regions.extend((!region.is_empty()).then_some(region));
        }
        regions
    }
}
