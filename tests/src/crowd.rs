//! Two hundred tagged pieces on one table, for benchmarks.

use std::error::Error;
use std::path::Path;

use battle::{Battle, Binding, Command, Rig, RigCamera, SourceKind};
use calibration::{Camera, PictureSize, Table};
use rules::{Action, Army, Design, Mount, Order, Recruit, Settings, SideId, verbs};
use scenes::Scene;
use tabletop::{Degrees, Inches, Point, Pose, Sighting, TableSize, TagId};

/// How many tags are on the table.
pub const PIECES: u16 = 200;
const SIDES: [&str; 6] = ["Red", "Blue", "Yellow", "Green", "Purple", "Pink"];

/// Where a piece's tag lies: in ten ranks of twenty clear of the anchors, half of them facing the rest.
fn place(index: u16) -> (TagId, Pose) {
    let (file, rank) = (f64::from(index % 20), f64::from(index / 20));
    let heading = Degrees(if index < PIECES / 2 { 90.0 } else { 270.0 });
    let y = 6.0 + 2.4 * rank + if index < PIECES / 2 { 0.0 } else { 2.4 };
    (TagId(10 + index), Pose { at: Point::new(6.0 + 1.9 * file, y, 0.26), heading })
}

/// The table with all its tags, at 1080p.
pub fn scene() -> Scene {
    let size = TableSize::default();
    let mut scene =
        Scene::new(Table::standard(size), Camera::framing(size, PictureSize::new(1920, 1080), Degrees(10.0)));
    for (tag, pose) in (0..PIECES).map(place) {
        scene.place(tag, pose);
    }
    scene
}

/// Makes a `video` of one `picture`, at 30 frames a second for so many `minutes`.
pub fn film(picture: &Path, minutes: u32, video: &Path) -> Result<(), Box<dyn Error>> {
    let second = video.with_extension("second.mp4");
    crate::footage::convert("-loop 1 -r 30", picture, "-t 1 -pix_fmt yuv420p -preset ultrafast", &second)?;
    crate::footage::convert(&format!("-stream_loop {}", 60 * minutes), second, "-c copy", video)
}

/// A battle in `folder` that watches `source`, in its first turn. Each of its `sides` has so many riflemen, in squads
/// of five and on their tags.
pub fn battle(folder: &Path, source: &Path, sides: &[u16]) -> Result<Battle, Box<dyn Error>> {
    let mut battle = Battle::create(folder, Settings::new("tome"), 1)?;
    // A source outside the battle's folder is not opened unasked.
    let name = source.file_name().ok_or("the source is no file")?;
    std::fs::copy(source, folder.join(name))?;
    let cameras = vec![RigCamera { source: name.display().to_string(), ..RigCamera::default() }];
    battle.run(Command::SetRig(Rig::new(Table::standard(TableSize::default()), cameras)))?;
    for ((side, name), &count) in (0..).map(SideId).zip(SIDES).zip(sides) {
        let mut army = Army::new(name, "tome");
        army.units.extend((0..count).map(|index| {
            let mut recruit = Recruit::new(name, Design::new("spaceman", &["gyro-rifle", "grenade"]));
            recruit.squad = Some(format!("Squad {}", index / 5));
            recruit
        }));
        battle.run(Command::Muster { side, army })?;
    }
    let seen = |(id, pose)| Sighting::seen(id, pose, Inches(0.05));
    battle.observe_tags(&(0..PIECES).map(place).map(seen).collect::<Vec<_>>(), SourceKind::Photograph);
    let bind = |(piece, index)| Binding::new(piece, place(index).0, Mount::usual(piece));
    battle.run(Command::Bind(battle.game().pieces().zip(0..).map(bind).collect()))?;
    battle
        .run(Command::All(vec![Command::Declare(Action::from(Order::new(verbs::START)).anyway()), Command::Finish]))?;
    Ok(battle)
}
