//! What the shade of one cell says of its bit, and of what may be over it.

use std::sync::LazyLock;

use super::shades::SHADES;
use crate::fit::blurred_step;
use crate::pattern::CellRole;

/// How far a cell in plain view strays from 0 or 1, as a standard deviation. A smaller one makes each cell count for
/// more, the wrong ones too.
const SIGMA: f32 = 0.21;
/// The chance that a cell is spoilt by something that no mask accounts for. It caps what one cell can count for.
const OUTLIER_CHANCE: f32 = 0.02;
/// The probability density of a hidden cell's shade, which is about uniform from black to white.
const UNIFORM_DENSITY: f32 = 0.85;
/// The darkest shade that white has in a shadow that can be read through, and the chance that a cell by itself is
/// dimmed. Allowing more shadow makes a grey cell say less.
const DEEPEST_SHADOW: f32 = 0.15;
const DIMMED_CHANCE: f32 = 0.05;
/// The chances that a cell of the margin has been cut away, and that one of the border is lit by glare or blur. More
/// reads tags that are less neat, and sees less of what hides a tag.
const TRIMMED_CHANCE: f32 = 0.4;
const PALE_CHANCE: f32 = 0.12;
/// The share of a dark thing that is not as dark as ink.
const GLINT_SHARE: f32 = 0.15;
/// The likelihoods are worked out once, for this many shades.
const LEVELS: usize = 128;

/// What may be over a cell. It indexes the tables of a [`CellLikelihood`].
#[derive(Clone, Copy)]
pub(super) enum Cover {
    /// A thing of any shade.
    Opaque,
    Shadow,
    /// A thing as dark as ink.
    Dark,
    Nothing,
}

pub(super) const OCCLUDERS: [Cover; 3] = [Cover::Opaque, Cover::Shadow, Cover::Dark];
/// For each [`Cover`], a value for a black cell and one for a white.
pub(super) type ByCover = [[f32; 2]; OCCLUDERS.len() + 1];

/// What one cell's shade says.
pub(super) struct CellLikelihood {
    /// The logarithm of how much likelier the shade is under each [`Cover`] than in the open.
    pub(super) covered: [f32; OCCLUDERS.len() + 1],
    /// How much likelier it is with each bit than with a coin toss. Each pair adds up to 2.
    pub(super) factors: ByCover,
}

impl CellLikelihood {
    /// A cell with no `shade` is outside the picture, and says nothing.
    pub(super) fn of(shade: Option<f32>, role: CellRole) -> &'static Self {
        const STEP: f32 = (SHADES.end - SHADES.start) / (LEVELS - 1) as f32;
        static UNSEEN: CellLikelihood = CellLikelihood { covered: [0.0; _], factors: [[1.0; 2]; _] };
        static TABLES: LazyLock<[[CellLikelihood; LEVELS]; 3]> = LazyLock::new(|| {
            let roles = [CellRole::Margin, CellRole::Border, CellRole::Bit(0)];
            roles.map(|role| std::array::from_fn(|level| CellLikelihood::new(SHADES.start + STEP * level as f32, role)))
        });
        let table = match role {
            CellRole::Margin => &TABLES[0],
            CellRole::Border => &TABLES[1],
            CellRole::Bit(_) => &TABLES[2],
        };
        shade.and_then(|shade| table.get(((shade - SHADES.start) / STEP + 0.5) as usize)).unwrap_or(&UNSEEN)
    }

    fn new(shade: f32, role: CellRole) -> Self {
        let normal = |off: f32| (-0.5 * (off / SIGMA).powi(2)).exp() / (SIGMA * std::f32::consts::TAU.sqrt());
        let or_anything = |density: f32, chance: f32| (1.0 - chance) * density + chance * UNIFORM_DENSITY;
        let dimmed = blurred_step((shade - DEEPEST_SHADOW) / SIGMA).0 / (1.0 - DEEPEST_SHADOW);
        let (black, white) = (normal(shade), normal(shade - 1.0));
        let mut densities: ByCover = [[UNIFORM_DENSITY; 2]; _];
        densities[Cover::Shadow as usize] = [black, dimmed];
        densities[Cover::Dark as usize] = [or_anything(black, GLINT_SHARE); 2];
        densities[Cover::Nothing as usize] = [black, (1.0 - DIMMED_CHANCE) * white + DIMMED_CHANCE * dimmed];
        let densities = densities.map(|pair| pair.map(|density| or_anything(density, OUTLIER_CHANCE)));
        let likelihoods = densities.map(|[black, white]| match role {
            CellRole::Margin => or_anything(white, TRIMMED_CHANCE),
            CellRole::Border => or_anything(black, PALE_CHANCE),
            CellRole::Bit(_) => (black + white) / 2.0,
        });
        Self {
            covered: likelihoods.map(|likelihood| (likelihood / likelihoods[Cover::Nothing as usize]).ln()),
            factors: densities.map(|[black, white]| [black, white].map(|density| 2.0 * density / (black + white))),
        }
    }
}
