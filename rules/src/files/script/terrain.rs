//! The line that draws terrain: `terrain wall "North wall" from 10,0 to 10,20 height 3`.

use tabletop::{Inches, Outline, Point};
use text::{Key, unknown};

use super::Step;
use super::duplicates::Given;
use super::quantities::Spots;
use super::words::Words;
use crate::model::{Event, Game, Ground, Measure, Phrase, Region, Terrain, limits};
use crate::referee::Referee;

const KEYWORDS: &[&str] = &["from", "to", "corners", "height", "width", "material"];
const ONE_STUD: Inches = Inches(1.0 / 3.0);

pub(super) fn read(words: &mut Words<'_>, referee: &Referee, game: &Game) -> Result<Step, String> {
    let measure = Measure::of(game.settings());
    let typed = words.word().unwrap_or_default();
    let ground = Ground::ALL.iter().copied().find(|ground| Key::new(typed) == ground.key());
    let ground = ground.ok_or_else(|| unknown("terrain", typed, Ground::ALL.iter().map(|ground| ground.key())))?;
    let name = words.new_name(|words| words.sees(KEYWORDS) || words.sees_spot());
    limits::check_name("name", name.as_deref().unwrap_or_default())?;
    let (mut spots, mut given) = (Spots::new(measure), Given::default());
    let (mut points, mut height, mut width, mut material) = (Vec::new(), None, None, None);
    while !words.is_done() {
        words.refuse_decimal_comma()?;
        let start = words.position();
        let key = words.assignment().or_else(|| words.word().map(Key::from)).unwrap_or_else(|| words.peek().into());
        let mut length = || {
            let length = words.length(measure).filter(|length| length.0 >= 0.0);
            length.ok_or_else(|| format!("the {key} cannot be read; give a length"))
        };
        match key.as_str() {
            "to" if !given.has("outline") => return Err("the terrain has no start; write from 10,0 to 10,20".into()),
            "from" | "to" | "corners" => {
                if !spots.extend(&mut points, words)? {
                    return Err(format!("no spot follows \"{key}\"; give one like 10,0"));
                }
            }
            "height" => height = Some(length()?),
            "width" => width = Some(length()?),
            "material" => material = Some(self::material(words, referee)?),
            _ => return Err(unknown("word", &key, KEYWORDS)),
        }
        match key.as_str() {
            "to" => {}
            "from" | "corners" => given.once("outline", words.since(start))?,
            _ => given.once(&key, words.since(start))?,
        }
    }
    let is_closed = given.typed("outline").is_some_and(|typed| Key::new(typed).contains("corners"));
    let terrain = Terrain {
        name: name.unwrap_or_else(|| Key::new(ground.key()).title()),
        ground,
        outline: outline(ground, points, is_closed, width)?,
        height: height.unwrap_or(usual_height(ground)),
        material,
        openings: Vec::new(),
    };
    let caption = Phrase::literal(&format!("{} is set up", terrain.name));
    Ok(Step::Edit { caption, events: vec![Event::Terrain { id: game.next_terrain(), terrain: Some(terrain) }] })
}

/// A wall, or anything with a width, runs from spot to spot. Otherwise two spots are a box, and more are its corners.
fn outline(ground: Ground, points: Vec<Point>, is_closed: bool, width: Option<Inches>) -> Result<Outline, String> {
    const NO_EXTENT: &str = "the terrain has no extent; write from 10,0 to 10,20, or corners and three spots or more";
    if points.iter().any(|point| point.z != Inches::ZERO) {
        return Err("terrain stands on the table, so its spots have no third number; give it a height instead".into());
    }
    match (points.as_slice(), width.or((ground == Ground::Wall).then_some(ONE_STUD)), is_closed) {
        ([] | [_], ..) => Err(NO_EXTENT.into()),
        (&[start, end], Some(width), _) => Ok(Outline::strip(start, end, width)),
        (&[start, end], None, _) => Ok(Outline::rectangle(start, end)),
        (_, Some(width), false) => {
            let [strip] = Region::strip(&points, width).parts().try_into().map_err(|_| NO_EXTENT)?;
            Ok(strip)
        }
        (.., true) if width.is_none() => Ok(Outline(points)),
        _ => {
            Err("these spots could be the corners of an area, or a strip that bends; write corners with no width, or \
                  from and to with a width"
                .into())
        }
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

fn material(words: &mut Words<'_>, referee: &Referee) -> Result<Key, String> {
    let materials = &referee.catalogue().materials;
    let named = |key: &Key| materials.iter().find(|material| material.key == *key || Key::new(&material.label) == *key);
    let material = words.longest(named).map(|material| material.key.clone());
    material.ok_or_else(|| unknown("material", words.peek(), materials.iter().map(|one| &one.key)))
}
