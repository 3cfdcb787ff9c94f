//! Draws dice among bricks, and trains the network of `pips` on those drawings alone.

mod camera;
mod descent;
mod ground;
mod loss;
mod marks;
mod paint;
mod scene;
mod solid;

pub use descent::{Progress, train};
pub use scene::{Label, Scene};

/// The source of every random choice. It gives the same numbers on every system.
type Random = rand::rngs::ChaCha8Rng;
