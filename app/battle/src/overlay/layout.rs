//! Finds each label a place where it covers no piece, no card and no other label. One that has none is left out.

use std::collections::HashMap;

use tabletop::{Inches, Point};

use super::label::{Label, Rank};
use super::{Rect, Spot};

/// Where each label was last put. Keep one for each view, and labels stay put while others come and go.
#[derive(Clone, Debug, Default)]
pub struct LabelLayout {
    slots: HashMap<Identity, Slot>,
    /// The place of each label that is about a piece, and where that piece stands.
    owners: Vec<(Rect, Point)>,
    /// The parts of the view that cards lie over.
    pub covered: Vec<Rect>,
}

/// A label's rank, and its attachment to a hundredth of an inch.
type Identity = (Rank, i64, i64);

/// A label that wants a place of `size` beside `attachment`.
pub(super) struct LabelRequest<'a> {
    pub(super) label: &'a Label,
    pub(super) attachment: Rect,
    pub(super) size: Spot,
}

impl LabelRequest<'_> {
    fn identity(&self) -> Identity {
        let at = self.label.attachment.at;
        (self.label.rank, (at.x.0 * 100.0) as i64, (at.y.0 * 100.0) as i64)
    }

    fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        let (laps, first) = match self.label.rank {
            Rank::Outcome | Rank::Dice => (9, -1.0),
            Rank::Measure | Rank::Target => (5, -1.0),
            Rank::Name | Rank::Badge | Rank::Guide | Rank::Number => (3, 1.0),
            Rank::Square => (0, 1.0),
        };
        let ways =
            [[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];
        let on_top = matches!(self.label.rank, Rank::Number | Rank::Square).then_some(Slot { way: [0.0; 2], lap: 0 });
        on_top.into_iter().chain((0..laps).flat_map(move |lap| ways.map(|[x, y]| Slot { way: [x, y * first], lap })))
    }

    fn rect(&self, slot: Slot, bounds: Rect, scale: f32) -> Rect {
        let gap = scale * (4.0 + 20.0 * f32::from(slot.lap));
        let slant = if slot.way[0] * slot.way[1] == 0.0 { 1.0 } else { 0.75 };
        let reach = |axis: usize| (self.attachment.size()[axis] / 2.0 + gap) * slant + self.size[axis] / 2.0;
        let centre = [0, 1].map(|axis| self.attachment.centre()[axis] + slot.way[axis] * reach(axis));
        Rect::about(centre, self.size).slid_into(bounds)
    }
}

/// A direction from an attachment, and how many steps further out than next to it.
#[derive(Clone, Copy, Debug)]
struct Slot {
    way: Spot,
    lap: u8,
}

impl LabelLayout {
    /// Where the piece stands whose label lies at `spot`.
    pub fn owner_at(&self, spot: Spot) -> Option<Point> {
        self.owners.iter().find(|(place, _)| place.contains(spot)).map(|&(_, at)| at)
    }

    /// Forgets every place.
    pub(super) fn clear(&mut self) {
        self.slots.clear();
        self.owners.clear();
    }

    /// A place for each request that can have one: never on `bodies`, and off what it should `keep_clear` of if it can.
    pub(super) fn place(
        &mut self,
        requests: &[LabelRequest<'_>],
        [bodies, keep_clear]: [&[Rect]; 2],
        bounds: Rect,
        scale: f32,
    ) -> Vec<Option<Rect>> {
        let (mut labels, pieces, lines) =
            (Grid::of(&self.covered, bounds), Grid::of(bodies, bounds), Grid::of(keep_clear, bounds));
        let before = std::mem::take(&mut self.slots);
        self.owners.clear();
        let mut places = vec![None; requests.len()];
        // Within a rank, those that had a place choose before newcomers.
        let mut order: Vec<usize> = (0..requests.len()).collect();
        order.sort_by_cached_key(|&at| (requests[at].label.rank, !before.contains_key(&requests[at].identity())));
        for at in order {
            let request = &requests[at];
            let middle = request.attachment.centre();
            if self.covered.iter().any(|card| card.contains(middle)) {
                continue;
            }
            // A number says whose it is by lying on its piece.
            let lies_on_it = |slot: Slot| request.label.rank == Rank::Number && slot.way == [0.0; 2];
            let if_free = |slot: Slot| {
                let rect = request.rect(slot, bounds, scale);
                (labels.is_free(rect) && (lies_on_it(slot) || pieces.is_free(rect))).then_some((slot, rect))
            };
            let found = before.get(&request.identity()).copied().and_then(if_free).or_else(|| {
                let (nearest, _) = request.slots().find_map(if_free)?;
                let near = request.slots().take_while(|slot| slot.lap <= nearest.lap + 1).filter_map(if_free);
                near.min_by_key(|&(slot, rect)| !lies_on_it(slot) && !lines.is_free(rect))
            });
            if let Some((slot, rect)) = found {
                labels.insert(rect.grown(2.0 * scale));
                self.slots.insert(request.identity(), slot);
                places[at] = Some(rect);
                let Label { attachment, rank, .. } = *request.label;
                if attachment.radius > Inches::ZERO && !matches!(rank, Rank::Outcome | Rank::Dice) {
                    self.owners.push((rect, attachment.at));
                }
            }
        }
        places
    }
}

/// Rectangles, filed by the cells that they touch.
struct Grid {
    bounds: Rect,
    cells: Vec<Vec<Rect>>,
}

impl Grid {
    const SIDE: usize = 24;

    fn of(rects: &[Rect], bounds: Rect) -> Self {
        let mut grid = Self { bounds, cells: vec![Vec::new(); Self::SIDE * Self::SIDE] };
        rects.iter().for_each(|&rect| grid.insert(rect));
        grid
    }

    fn cells_under(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let cell = |spot: Spot, axis: usize| {
            let share = (spot[axis] - self.bounds.min[axis]) / self.bounds.size()[axis];
            ((share * Self::SIDE as f32) as usize).min(Self::SIDE - 1)
        };
        let (left, right) = (cell(rect.min, 0), cell(rect.max, 0));
        (cell(rect.min, 1)..=cell(rect.max, 1)).flat_map(move |row| row * Self::SIDE + left..=row * Self::SIDE + right)
    }

    fn insert(&mut self, rect: Rect) {
        self.cells_under(rect).for_each(|cell| self.cells[cell].push(rect));
    }

    fn is_free(&self, rect: Rect) -> bool {
        !self.cells_under(rect).any(|cell| self.cells[cell].iter().any(|other| other.overlaps(rect)))
    }
}
