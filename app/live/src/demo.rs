//! The built-in demo: a rendered clip of tagged pieces, played with no window through the same pipeline as a camera's.

use std::path::Path;

use battle::files::{self, OutputSet};
use battle::{Battle, BeatEdit, Binding, Command, LOG_FILE, Rig, RigCamera, Speech, StoryEdit};
use calibration::{Lens, Table};
use rules::{Army, Kind, Mount, Settings, SideId};
use tabletop::{Inches, Offset, TagId};
use text::Document;
use vision::SourceSpec;

use crate::{Error, Listener, ScriptRunner};

/// The clip, under the name that it gets in the battle's folder.
const CLIP: (&str, &[u8]) = ("table.mp4", include_bytes!("../demo/table.mp4"));
const LENS: &str = include_str!("../demo/lens.yml");
const ARMIES: [&str; 2] = [include_str!("../demo/red.toml"), include_str!("../demo/blue.toml")];
const OPENING: &str = include_str!("../demo/opening.orders");
const DEMO: &str = include_str!("../demo/demo.orders");
const INTRODUCTION: &str = "Blue holds a tower, a bunker and strong opinions about who owns them. Red has brought three \
                            cars and a grenade. Talks have broken down, along with some of the scenery.";
const BOAST: &str = "Was that one important?";

/// The tag of each piece on the table, in the order of the armies.
const TAGS: [u16; 39] = [
    21, 244, 337, 259, 253, 69, 386, 52, 115, 48, 140, 95, 315, 537, 480, 564, // Red
    169, 219, 246, 151, 77, 344, 352, 272, 284, 56, 42, 228, 99, 70, 250, 50, 303, 29, 399, 47, 368, 135,
    419, // Blue
];
/// The clip's bases are longer than the printed ones.
const TAG_TO_FEET: Inches = Inches(1.55);

/// Plays the demo in `folder` from a clip in which a hand moves pieces, and records it.
/// It takes the place of an earlier demo there, but never of a battle that somebody has played in.
pub fn demo(folder: &Path, listener: &mut Listener<'_>) -> Result<Battle, Error> {
    if is_untouched_demo(folder) {
        // Refuses one that is open elsewhere.
        drop(Battle::open(folder)?);
        // An empty set removes the earlier one's files, and leaves whatever the user has added or changed.
        OutputSet::begin(folder)?.publish()?;
    }
    let mut battle = lay_out(folder)?;
    let mut forward = |battle: &Battle, event: crate::RunEvent<'_>| listener(battle, event);
    let mut runner =
        ScriptRunner::new(&mut battle, &mut forward).watching(vec![SourceSpec::File(folder.join(CLIP.0))], true);
    runner.run(Document::new("the demo's opening", OPENING), folder)?;
    runner.run(Document::new("the demo", DEMO), folder)?;
    runner.finish()?;
    write_up(&mut battle)?;
    let pictures = battle.camera_records().iter().filter_map(|(_, record)| record.file());
    OutputSet::adopt(folder, pictures.chain([CLIP.0, LOG_FILE]))?;
    Ok(battle)
}

/// What a host might add to the report: an introduction, and a boast at the first kill.
fn write_up(battle: &mut Battle) -> Result<(), Error> {
    battle.run(Command::EditStory(StoryEdit::Introduction { turn: None, text: INTRODUCTION.to_owned() }))?;
    let beats = media::beats(battle).map_err(Error::writing)?;
    if let Some((beat, &piece)) = beats.first().and_then(|beat| Some((beat, beat.cast.first()?))) {
        let speech = vec![Speech { piece, words: BOAST.to_owned(), in_close_up: None }];
        let edit = BeatEdit { speech, portraits: vec![piece], ..beat.edit.clone() };
        battle.run(Command::EditStory(StoryEdit::Beat(edit)))?;
    }
    Ok(())
}

/// Whether `folder` holds a demo that nobody has played on from, and so can be made again with nothing lost.
pub fn is_untouched_demo(folder: &Path) -> bool {
    OutputSet::is_unchanged(folder, LOG_FILE)
}

fn lay_out(folder: &Path) -> Result<Battle, Error> {
    let (name, bytes) = CLIP;
    let settings = Settings { title: "The Sample Battle".into(), ..Settings::new("tome") };
    let table = Table::standard(settings.table);
    let source = files::inside(folder, name)?;
    if source.exists() && !folder.join(LOG_FILE).exists() {
        return Err(files::Error::Exists(source).into());
    }
    let mut battle = Battle::create(folder, settings, 0)?;
    files::create(&source, bytes)?;
    let lens = Some(Lens::parse(&Document::new("the demo's lens", LENS))?);
    battle.run(Command::SetRig(Rig::new(
        table,
        vec![RigCamera { source: name.to_owned(), lens, ..RigCamera::default() }],
    )))?;
    for (side, army) in (0..).map(SideId).zip(ARMIES) {
        battle.run(Command::Muster { side, army: Army::parse(&Document::new("a demo army", army))? })?;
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
