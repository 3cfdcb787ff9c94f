//! The lines that set a battle up or steer it, rather than order a piece.

use std::time::Duration;

use tabletop::{Inches, Outline, Point, TableSize, TagId};
use text::Key;

use super::words::{Words, name_key};
use super::{Step, names};
use crate::by_hand::side_named;
use crate::measure::Measure;
use crate::tree::unknown;
use crate::{Army, CloseCalls, Event, Game, Ground, Phrase, Referee, Settings, Side, SideId, Terrain};

const VERSION: u32 = 1;
const LONGEST_WAIT: f64 = 86_400.0;
const MOUNTS: [&str; 5] = ["behind", "before", "left", "right", "on top"];
const TERRAIN_WORDS: &[&str] = &["from", "to", "corners", "height", "width", "material"];
const SIDE_WORDS: &[&str] = &["team", "army", "ready-made"];

pub(super) const DIRECTIVES: &[&str] = &[
    "version",
    "rules",
    "title",
    "table",
    "table-file",
    "lens-file",
    "limit",
    "switch",
    "close-calls",
    "house-rules",
    "seed",
    "side",
    "terrain",
    "bind",
    "wait",
    "star",
    "undo",
    "redo",
];

fn take_directive(words: &mut Words<'_>) -> Option<&'static str> {
    words.longest(|key| DIRECTIVES.iter().copied().find(|directive| key == directive))
}

pub(super) fn directive(words: &Words<'_>) -> Option<&'static str> {
    take_directive(&mut words.clone())
}

pub(super) fn read(
    directive: &str,
    words: &mut Words<'_>,
    referee: &Referee,
    game: &Game,
) -> Result<Vec<Step>, String> {
    take_directive(words);
    let mut path = || Some(words.rest()).filter(|path| !path.is_empty()).ok_or("the file is missing; give its path");
    Ok(vec![match directive {
        "version" => return version(words),
        "side" => return side(words, game),
        "house-rules" => match path()? {
            none if Key::new(&none) == "none" => return agree(directive, words, game),
            path => Step::HouseRules { path },
        },
        "table-file" => Step::TableFile { path: path()? },
        "lens-file" => Step::LensFile { path: path()? },
        "seed" => Step::Seed(words.number().ok_or("the seed cannot be read; give a whole number")?),
        "terrain" => terrain(words, referee, game)?,
        "bind" => bind(words, game)?,
        "wait" => wait(words)?,
        "star" => Step::Star,
        "undo" => Step::Undo,
        "redo" => Step::Redo,
        _ => return agree(directive, words, game),
    }])
}

fn version(words: &mut Words<'_>) -> Result<Vec<Step>, String> {
    match words.number::<u32>() {
        Some(1..=VERSION) => Ok(Vec::new()),
        Some(newer @ 1..) => Err(format!(
            "these orders are of version {newer}, and this brikscope reads up to {VERSION}; get a newer brikscope"
        )),
        _ => Err(format!("the version cannot be read; write version {VERSION}")),
    }
}

fn agree(directive: &str, words: &mut Words<'_>, game: &Game) -> Result<Vec<Step>, String> {
    let mut settings = game.settings().clone();
    match directive {
        "rules" => settings = with_rules(game, &words.rest())?,
        "house-rules" => settings.house_rules = crate::HouseRules::default(),
        "title" => settings.title = words.rest(),
        "table" => settings.table = table_size(&words.rest(), Measure::of(&settings))?,
        "limit" if words.eat(&["none"]) => settings.limit = None,
        "limit" => {
            let limit = words.number().filter(|limit| (0.0..=1e9).contains(limit));
            settings.limit = Some(limit.ok_or("the limit cannot be read; give points, or none")?);
        }
        "switch" => {
            let key =
                words.assignment().or_else(|| words.word().map(Key::from)).ok_or("the switch is missing; name one")?;
            settings.switches.insert(key, words.word().unwrap_or_else(|| "on".to_owned()));
        }
        _ => settings.close_calls = close_calls(&words.rest())?,
    }
    Referee::new(&settings).map_err(|why| why.to_string())?;
    let caption = format!("The players agree on the {}", directive.replace('-', " ")).into();
    Ok((settings != *game.settings())
        .then(|| Step::Edit { caption, events: vec![Event::Agreed { settings }] })
        .into_iter()
        .collect())
}

fn with_rules(game: &Game, typed: &str) -> Result<Settings, String> {
    let (old, rules) = (game.settings().clone(), Key::new(typed));
    if old.rules == rules {
        return Ok(old);
    }
    if game.pieces().next().is_some() {
        return Err(format!("this battle is being fought under {}, not {rules}; start a new battle", old.rules));
    }
    Ok(Settings { rules, switches: crate::Figures::new(), house_rules: crate::HouseRules::default(), ..old })
}

fn table_size(typed: &str, measure: Measure) -> Result<TableSize, String> {
    let plain = typed.to_lowercase().replace("by", "x");
    let side = |typed: &str| measure.read(typed.trim()).filter(|side| (1.0..=10_000.0).contains(&side.0));
    let sides = plain.split_once(['x', '\u{d7}']).and_then(|(width, depth)| side(width).zip(side(depth)));
    let (width, depth) =
        sides.ok_or_else(|| format!("\"{typed}\" is no table size; write it like 48 x 36, from 1 to 10000 in"))?;
    Ok(TableSize { width, depth })
}

fn close_calls(typed: &str) -> Result<CloseCalls, String> {
    match name_key(typed).replace('\'', "").as_str() {
        "shooters-favour" | "shooters-favor" => Ok(CloseCalls::ShootersFavour),
        "roll-off" => Ok(CloseCalls::RollOff),
        "use-the-tape" => Ok(CloseCalls::UseTheTape),
        _ => Err(unknown("policy", typed, ["shooters-favour", "roll-off", "use-the-tape"])),
    }
}

/// `side Red team 1 army red.toml`. A side that is there already is changed, or gets reinforcements.
fn side(words: &mut Words<'_>, game: &Game) -> Result<Vec<Step>, String> {
    let name = words.phrase(SIDE_WORDS).ok_or("the side has no name; give it one")?;
    let known = side_named(game, &name).ok().flatten().and_then(|id| Some((id, game.side(id)?.clone())));
    if known.is_none() && game.sides().count() >= Game::MOST_SIDES {
        return Err(format!("a battle has at most {} sides; join one of those", Game::MOST_SIDES));
    }
    let (id, mut side) = known.unwrap_or_else(|| (game.next_side(), Side { name, ..Side::default() }));
    let mut armies = Vec::new();
    while !words.is_done() {
        if words.eat(&["team"]) {
            side.team = Some(words.number().ok_or("the team cannot be read; give its number")?);
        } else if words.eat(&["army"]) {
            let path = words.phrase(SIDE_WORDS).ok_or("the army file is missing; give its path")?;
            armies.push(Step::ArmyFile { side: id, path });
        } else if words.eat(&["ready-made"]) {
            armies.push(ready_made(game, id, words.phrase(SIDE_WORDS))?);
        } else {
            return Err(unknown("word", words.peek(), SIDE_WORDS));
        }
    }
    let caption = Phrase::literal(&format!("A side joins: {}", side.name));
    let joining =
        (game.side(id) != Some(&side)).then(|| Step::Edit { caption, events: vec![Event::Side { id, side }] });
    Ok(joining.into_iter().chain(armies).collect())
}

/// The ready-made army of this name; with none, a different one for each side.
fn ready_made(game: &Game, side: SideId, name: Option<String>) -> Result<Step, String> {
    let armies = Army::ready_made(&game.settings().rules);
    let army = match &name {
        Some(name) => armies.iter().find(|army| name_key(&army.name) == name_key(name)),
        None => armies.iter().cycle().nth(side.0.into()),
    };
    let missing =
        || unknown("ready-made army", name.as_deref().unwrap_or_default(), armies.iter().map(|army| &army.name));
    Ok(Step::Muster { side, army: army.ok_or_else(missing)?.clone() })
}

/// `terrain wall "North wall" from 10,0 to 10,20 height 3`
fn terrain(words: &mut Words<'_>, referee: &Referee, game: &Game) -> Result<Step, String> {
    let measure = Measure::of(game.settings());
    let typed = words.word().unwrap_or_default();
    let ground = Ground::ALL.iter().copied().find(|ground| Key::new(&typed) == ground.key());
    let ground = ground.ok_or_else(|| unknown("terrain", &typed, Ground::ALL.iter().map(|ground| ground.key())))?;
    let name = words.phrase(TERRAIN_WORDS).unwrap_or_else(|| Key::new(ground.key()).title());
    let (mut corners, mut height, mut width, mut material) = (Vec::new(), None, None, None);
    while let Some(key) = words.assignment().or_else(|| words.word().map(Key::from)) {
        let mut length = || {
            words
                .length(measure)
                .filter(|length| length.0 >= 0.0)
                .ok_or(format!("the {key} cannot be read; give a length"))
        };
        match key.as_str() {
            "from" | "to" | "corners" => corners.extend(std::iter::from_fn(|| Some(words.point(measure)?.0))),
            "height" => height = Some(length()?),
            "width" => width = Some(length()?),
            "material" => material = Some(self::material(&words.word().unwrap_or_default(), referee)?),
            _ => return Err(unknown("word", &key, TERRAIN_WORDS)),
        }
    }
    let outline = outline(ground, corners, width)?;
    let terrain = Terrain { name, ground, outline, height: height.unwrap_or(usual_height(ground)), material };
    let caption = Phrase::literal(&format!("{} is set up", terrain.name));
    Ok(Step::Edit { caption, events: vec![Event::Terrain { id: game.next_terrain(), terrain: Some(terrain) }] })
}

/// Two points are the ends of a wall, or of anything with a width; otherwise they are the corners of a box.
fn outline(ground: Ground, corners: Vec<Point>, width: Option<Inches>) -> Result<Outline, String> {
    let one_stud = Inches(1.0 / 3.0);
    match (corners.as_slice(), width.or((ground == Ground::Wall).then_some(one_stud))) {
        ([] | [_], _) => {
            Err("the terrain has no extent; write from 10,0 to 10,20, or corners and three spots or more".into())
        }
        (&[start, end], Some(width)) => Ok(Outline::strip(start, end, width)),
        (&[start, end], None) => Ok(Outline::rectangle(start, end)),
        _ => Ok(Outline(corners)),
    }
}

fn usual_height(ground: Ground) -> Inches {
    Inches(match ground {
        Ground::Wall | Ground::Building => 2.4,
        Ground::Hill | Ground::Cover => 1.2,
        Ground::Rubble => 0.8,
        Ground::Water => 0.0,
    })
}

fn material(typed: &str, referee: &Referee) -> Result<Key, String> {
    let (key, materials) = (Key::new(typed), &referee.catalogue().materials);
    let material = materials.iter().find(|material| material.key == key || Key::new(&material.label) == key);
    material
        .map(|material| material.key.clone())
        .ok_or_else(|| unknown("material", typed, materials.iter().map(|one| &one.key)))
}

/// `bind Ann to tag 17 behind`
fn bind(words: &mut Words<'_>, game: &Game) -> Result<Step, String> {
    let Some(&[piece]) = names::pieces(words, game).as_deref() else {
        return Err(names::no_such(words, game, "single piece", &[]));
    };
    while words.eat(&["to", "tag"]) {}
    let tag = TagId(words.number().ok_or("the tag cannot be read; give the number that is printed by it")?);
    let typed = words.rest();
    let mount = MOUNTS.into_iter().find(|mount| Key::new(mount) == Key::new(&typed));
    if mount.is_none() && !typed.is_empty() {
        Err(unknown("place for a tag", &typed, MOUNTS))
    } else {
        Ok(Step::Bind { piece, tag, mount })
    }
}

/// `wait 2.5 seconds` or `wait to the end`
fn wait(words: &mut Words<'_>) -> Result<Step, String> {
    while words.eat(&["to", "for", "until", "the"]) {}
    if words.eat(&["end"]) {
        return Ok(Step::Wait(None));
    }
    let seconds = words.word().and_then(|typed| typed.trim_end_matches(['s', 'S']).parse().ok());
    let seconds = seconds.filter(|seconds| (0.0..=LONGEST_WAIT).contains(seconds));
    let seconds: f64 =
        seconds.ok_or(format!("the time cannot be read; give seconds from 0 to {LONGEST_WAIT}, or \"to the end\""))?;
    words.eat(&["s", "second", "seconds"]);
    Ok(Step::Wait(Some(Duration::from_secs_f64(seconds.abs()))))
}
