//! The play screen.

mod attacks;
mod by_hand;
mod camera;
mod haste;
mod history;
mod keyboard;
mod look;
mod machines;
mod rulesets;
mod sharing;
mod solids;
mod teaching;

use crate::evening::{Evening, is_attack};

/// Five riflemen face five, nine inches apart, on Red's first turn.
const FIRING_LINE: &str = "
    side Red
    side Blue
    spawn Red as spaceman for Red at 20,10 facing 0 count=5 squad=Alpha items=\"gyro-rifle,grenade\"
    spawn Blue as spaceman for Blue at 29,16 facing 180 count=5 squad=Zulu items=gyro-rifle
    start anyway
";

fn firing_line() -> Evening {
    Evening::after("tome", FIRING_LINE)
}
