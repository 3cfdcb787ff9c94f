//! The built-in sample battle: two rendered pictures of plain figures, which go through the same pipeline as a camera's.

use std::path::Path;
use std::time::Duration;

use battle::{Battle, Command, Rig, RigCamera, files};
use calibration::{Camera, Lens, PictureSize, Pixel, Table};
use rules::Settings;
use text::Document;
use vision::Frame;

use crate::{Error, RunEvent, ScriptRunner};

/// The table before and after a squad is moved, under the names that they get in the battle's folder.
const BEFORE: (&str, &[u8]) = ("sample-before.jpg", include_bytes!("../sample/before.jpg"));
const AFTER: (&str, &[u8]) = ("sample-after.jpg", include_bytes!("../sample/after.jpg"));
const SIZE: PictureSize = PictureSize::new(1920, 1080);
/// The table's corners in them, as a player would click them.
const CORNERS: [[f64; 2]; 4] = [[44.0, 997.0], [1876.0, 943.0], [1541.0, 74.0], [343.0, 88.0]];
const LENS: &str = include_str!("../sample/lens.yml");
const OPENING: &str = include_str!("../sample/opening.orders");
/// Long enough to take in the table, and to read what is about to happen.
const FIRST_LOOK: Duration = Duration::from_secs(6);

/// The sample battle's table.
pub fn sample_picture() -> Option<Frame> {
    Frame::decode(BEFORE.0, BEFORE.1).ok()
}

/// Makes the sample battle in `folder`, ready for its first move.
pub fn sample(folder: &Path) -> Result<Battle, Error> {
    let mut battle = Battle::create(folder, Settings::new("tome"), rand::random())?;
    for (name, bytes) in [BEFORE, AFTER] {
        files::create(&files::inside(folder, name)?, bytes)?;
    }
    let (table, lens) = (battle.game().settings().table, Lens::parse(&Document::new("the sample's lens", LENS))?);
    let fixed = Camera::from_corners(CORNERS.map(Pixel::from), table, SIZE, Some(&lens));
    let fixed = Some(fixed.map_err(|why| Error::Input(why.to_string()))?);
    let camera = RigCamera { source: BEFORE.0.to_owned(), lens: Some(lens), fixed, ..RigCamera::default() };
    battle.run(Command::SetRig(Rig::new(Table::standard(table), vec![camera])))?;
    let mut deaf = |_: &Battle, _: RunEvent<'_>| Ok(());
    let mut runner = ScriptRunner::new(&mut battle, &mut deaf);
    runner.run(Document::new("the sample's opening", OPENING), folder)?;
    runner.finish()?;
    Ok(battle)
}

/// If this is the sample, and nobody has moved its bricks yet: how long to wait, and the command that shows them moved.
pub fn sample_moves(battle: &Battle) -> Option<(Duration, Command)> {
    let mut rig = battle.rig()?.clone();
    let camera = rig.cameras.first_mut().filter(|camera| camera.source == BEFORE.0)?;
    AFTER.0.clone_into(&mut camera.source);
    Some((FIRST_LOOK, Command::SetRig(rig)))
}
