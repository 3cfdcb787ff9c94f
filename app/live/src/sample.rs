//! The built-in sample battle: a rendered table whose pixels go through the same pipeline as a camera's.

use std::path::Path;

use battle::files::{self, OutputSet};
use battle::{Battle, Binding, Command, LOG_FILE, Rig, RigCamera};
use calibration::{Lens, Table};
use rules::{Army, Kind, Mount, Settings, SideId};
use tabletop::{Inches, Offset, TagId};
use text::Document;
use vision::SourceSpec;

use crate::{Error, Listener, ScriptRunner};

/// A file in the program, under the name that it gets in the battle's folder.
type Asset = (&'static str, &'static [u8]);

const PICTURE: Asset = ("table.jpg", include_bytes!("../sample/table.jpg"));
const CLIP: Asset = ("table.mp4", include_bytes!("../sample/table.mp4"));
const LENS: &str = include_str!("../sample/lens.yml");
const ARMIES: [&str; 2] = [include_str!("../sample/red.toml"), include_str!("../sample/blue.toml")];
const OPENING: &str = include_str!("../sample/opening.orders");
const DEMO: &str = include_str!("../sample/demo.orders");

/// The tag of each piece on the table, in the order of the armies.
const TAGS: [u16; 39] = [
    21, 244, 337, 259, 253, 69, 386, 52, 115, 48, 140, 95, 315, 537, 480, 564, // Red
    169, 219, 246, 151, 77, 344, 352, 272, 284, 56, 42, 228, 99, 70, 250, 50, 303, 29, 399, 47, 368, 135,
    419, // Blue
];
/// The sample's bases are longer than the printed ones.
const TAG_TO_FEET: Inches = Inches(1.55);

/// The sample battle's table.
pub fn sample_picture() -> Option<vision::Frame> {
    vision::Frame::decode(PICTURE.0, PICTURE.1).ok()
}

/// Makes the sample battle in `folder`, over a still picture and ready for Red's first move.
pub fn sample(folder: &Path) -> Result<Battle, Error> {
    let mut battle = lay_out(folder, PICTURE, rand::random())?;
    let mut deaf = |_: &Battle, _: crate::RunEvent<'_>| Ok(());
    let mut runner =
        ScriptRunner::new(&mut battle, &mut deaf).watching(vec![SourceSpec::File(folder.join(PICTURE.0))], false);
    runner.run(Document::new("the sample's opening", OPENING), folder)?;
    runner.finish()?;
    Ok(battle)
}

/// Plays the sample battle in `folder` from a clip in which a hand moves pieces, and records it.
/// It takes the place of an earlier demo there, but never of a battle that somebody has played in.
pub fn demo(folder: &Path, listener: &mut Listener<'_>) -> Result<Battle, Error> {
    if is_untouched_demo(folder) {
        // Refuses one that is open elsewhere.
        drop(Battle::open(folder)?);
        // An empty set removes the earlier one's files, and leaves whatever the user has added or changed.
        OutputSet::begin(folder)?.publish()?;
    }
    let mut battle = lay_out(folder, CLIP, 0)?;
    let mut forward = |battle: &Battle, event: crate::RunEvent<'_>| listener(battle, event);
    let mut runner =
        ScriptRunner::new(&mut battle, &mut forward).watching(vec![SourceSpec::File(folder.join(CLIP.0))], true);
    runner.run(Document::new("the sample's opening", OPENING), folder)?;
    runner.run(Document::new("the demo", DEMO), folder)?;
    runner.finish()?;
    let pictures = battle.camera_records().iter().filter_map(|(_, record)| record.file());
    OutputSet::adopt(folder, pictures.chain([CLIP.0, LOG_FILE]))?;
    Ok(battle)
}

/// Whether `folder` holds a demo that nobody has played on from, and so can be made again with nothing lost.
pub fn is_untouched_demo(folder: &Path) -> bool {
    OutputSet::is_unchanged(folder, LOG_FILE)
}

fn lay_out(folder: &Path, (name, bytes): Asset, seed: u64) -> Result<Battle, Error> {
    let settings = Settings { title: "The Sample Battle".into(), ..Settings::new("tome") };
    let table = Table::standard(settings.table);
    let source = files::inside(folder, name)?;
    if source.exists() && !folder.join(LOG_FILE).exists() {
        return Err(files::Error::Exists(source).into());
    }
    let mut battle = Battle::create(folder, settings, seed)?;
    files::create(&source, bytes)?;
    let lens = Some(Lens::parse(&Document::new("the sample's lens", LENS))?);
    battle.run(Command::SetRig(Rig::new(
        table,
        vec![RigCamera { source: name.to_owned(), lens, ..RigCamera::default() }],
    )))?;
    for (side, army) in (0..).map(SideId).zip(ARMIES) {
        battle.run(Command::Muster { side, army: Army::parse(&Document::new("a sample army", army))? })?;
    }
    let on_foot = battle.game().pieces().filter(|piece| piece.aboard.is_none());
    let bindings = on_foot.zip(TAGS).map(|(piece, tag)| {
        let binding = Binding::new(piece, TagId(tag), Mount::usual(piece));
        let ahead = if piece.kind == Kind::Figure { TAG_TO_FEET } else { Inches::ZERO };
        Binding { offset: Offset { ahead, ..binding.offset }, ..binding }
    });
    battle.run(Command::Bind(bindings.collect()))?;
    Ok(battle)
}
