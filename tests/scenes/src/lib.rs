//! Scenes whose truth is known, and how well a tracker does on them.
//!
//! A [`Scene`] is drawn here, quickly and plainly. A [`Truth`] may also be read from a ray-traced scene's folder.
//!
//! ```
//! use brikscope_scenes::Scene;
//!
//! let scene = Scene::skirmish(1, 10);
//! assert_eq!(scene.pieces.len(), 10);
//! assert_eq!(scene.render().size(), scene.camera.size());
//! ```

mod canvas;
mod data_folders;
mod degradation;
mod dice_score;
mod distortion;
mod drawn_die;
mod faults;
mod figurines;
mod follow_score;
mod optics;
mod paper;
mod photograph;
mod real_table;
mod scene;
mod score;
mod sequence;
mod truth;

pub use data_folders::{BOARD_GAMES, HOME_PHOTOGRAPHS, HOME_STILLS, entries, photos, ray_traced, read_json, untagged};
pub use degradation::Degradation;
pub use dice_score::{DicePicture, DiceScore};
pub use distortion::Distortion;
pub use drawn_die::DrawnDie;
pub use faults::Faults;
pub use figurines::{Diorama, Figurine, Rod};
pub use follow_score::FollowScore;
pub use optics::{Optics, Tone};
pub use paper::{Bend, Paper};
pub use photograph::{Photograph, Tally};
pub use real_table::{PeerResult, RealTable, TableView, TruthError, ViewScore};
pub use scene::{Cover, Piece, Scene};
pub use score::{ClipScore, Marker, Score, Share, Spread};
pub use sequence::Sequence;
pub use truth::Truth;
