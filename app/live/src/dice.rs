//! Reads real dice while a roll is wanted: from the first camera, or from a photograph.

use std::time::Duration;

use battle::SeenDie;
use calibration::{Camera, Pixel};
use changes::{Die, Face, Throw};
use tabletop::{Inches, TableSize};
use vision::Frame;

/// The height of a usual die's top.
const TOP: Inches = Inches(0.63);
/// So many frames of the table at rest are kept, this far apart. They show the dice that a hand hides when a throw starts.
const STILLS: usize = 2;
const STILLS_APART: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct DiceWatch {
    stills: Vec<(Frame, Camera)>,
    /// A throw starts from the last frame, since its dice may be in the next.
    last: Option<(Frame, Camera)>,
    /// The throw that is wanted, by its number.
    throw: Option<(u64, Throw)>,
}

impl DiceWatch {
    /// Takes in a frame of video, and gives any dice of the `wanted` throw that have come to rest by it.
    pub(crate) fn watch(
        &mut self,
        wanted: Option<u64>,
        table: TableSize,
        (frame, camera): (&Frame, &Camera),
        is_still: bool,
    ) -> Vec<SeenDie> {
        self.throw.take_if(|(number, _)| Some(*number) != wanted);
        let last = self.last.replace((frame.clone(), camera.clone()));
        let first = last.as_ref().map_or((frame, camera), |(frame, camera)| (frame, camera));
        let start = |number: u64| (number, Throw::new(table, first, &self.stills));
        let landed = match wanted {
            Some(number) => self.throw.get_or_insert_with(|| start(number)).1.watch(frame, camera),
            None => Vec::new(),
        };
        let is_due = self.stills.first().is_none_or(|(last, _)| frame.time().abs_diff(last.time()) >= STILLS_APART);
        if (is_still && is_due) || !landed.is_empty() {
            self.stills.insert(0, (frame.clone(), camera.clone()));
            self.stills.truncate(STILLS);
        }
        let placed = |die: Die| {
            let at = camera.locate(Pixel::new(die.top.x.into(), die.top.y.into()), TOP);
            SeenDie { at: at.filter(|&at| table.reaches(at, Inches::ZERO)), ..seen(die) }
        };
        landed.into_iter().map(placed).collect()
    }
}

/// The pipped dice in a photograph, from left to right.
pub fn dice_in_photograph(photograph: &Frame) -> Vec<SeenDie> {
    changes::dice_in(photograph).into_iter().map(seen).collect()
}

fn seen(die: Die) -> SeenDie {
    let pips = if let Face::Pips(pips) = die.face { Some(pips.into()) } else { None };
    SeenDie { pips, is_sure: die.is_sure, at: None }
}
