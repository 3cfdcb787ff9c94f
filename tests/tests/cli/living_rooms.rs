//! The least that `brikscope track` must achieve on the living-room clips, with no lens file.

use scenes::{ClipScore, Marker, Score, Truth, ray_traced};
use serde::Deserialize;

use crate::program::Program;
use crate::staging::file;

/// A moved piece must be right again within this many frames, at 15 a second. A focus hunt may have to end first.
const SETTLING_FRAMES: f64 = 12.0;

#[derive(Deserialize)]
struct Line {
    markers: Vec<Marker>,
    warnings: Vec<String>,
}

#[test]
#[ignore = "needs BRIKSCOPE_SCENES"]
fn pieces_hold_still_while_the_camera_and_the_light_do_not() {
    for name in ["lean", "flicker", "focus", "sway", "creep", "stabiliser"] {
        let folder = ray_traced(&format!("home-clip-{name}")).unwrap();
        let [clip, table] = ["clip.mp4", "table.toml"].map(|name| file(&folder, name));
        let lines = Program::new().json(&["track", &clip, "--table", &table]);
        let lines = lines.into_iter().map(|line| serde_json::from_value::<Line>(line).unwrap());
        let (track, warnings): (Vec<_>, Vec<_>) = lines.map(|line| (line.markers, line.warnings)).unzip();

        let truth = Truth::read(&folder).unwrap();
        let holding = ClipScore::of(&truth, &track);
        assert!(holding.held_once_shown.ratio() >= 0.95 && holding.phantom_moves == 0, "{name}: {holding:#?}");
        assert!(holding.settling.percentile(100) <= SETTLING_FRAMES, "{name}: {holding:#?}");
        assert_eq!(Score::of(&truth, &track).false_ids, [].into(), "{name}");
        let is_warned = |word: &str| warnings.iter().flatten().any(|warning| warning.contains(word));
        assert_eq!([is_warned("flicker"), is_warned("moved")], [name == "flicker", false], "{name}: {warnings:?}");
    }
}
