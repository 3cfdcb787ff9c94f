//! `--follow`: the file that points out the untagged pieces in the first frame.

use std::collections::BTreeSet;
use std::path::Path;

use calibration::Table;
use changes::{FollowId, Follower, Piece, Prospects, Shape};
use serde::Deserialize;
use tabletop::{Degrees, Footprint, Inches, MINIFIG_HEIGHT, Point, Pose};
use text::Document;

use crate::failure::Failure;

const MOST_PIECES: usize = 1000;
/// No piece is larger or stands higher than this, and none stands further than this off the table.
const LARGEST: Inches = Inches(24.0);
const OVERHANG: Inches = Inches(1.0);
/// A vehicle's height if none is given: three bricks and its wheels.
const HULL_HEIGHT: Inches = Inches(1.2);

#[derive(Deserialize)]
struct StartFile {
    pieces: Vec<Click>,
}

#[derive(Deserialize)]
struct Click {
    id: u32,
    x: Inches,
    y: Inches,
    #[serde(default)]
    z: Inches,
    #[serde(default)]
    kind: Kind,
    group: Option<String>,
    height: Option<Inches>,
    length: Option<Inches>,
    width: Option<Inches>,
    #[serde(default)]
    heading: Degrees,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Figure,
    Vehicle,
}

/// A follower of the pieces that the file at `path` lists.
pub(super) fn follower(path: &Path, table: &Table) -> Result<Follower, Failure> {
    let document = Document::read(path)?;
    let example = r#"write it as {"pieces":[{"id":1001,"x":12.3,"y":4.5}]}"#;
    let file: StartFile =
        serde_json::from_str(document.text()).map_err(|why| document.problem(None, format!("{why}; {example}")))?;
    if !(1..=MOST_PIECES).contains(&file.pieces.len()) {
        return Err(document
            .problem(None, format!("it lists {} pieces; give from 1 to {MOST_PIECES}", file.pieces.len()))
            .into());
    }
    let (mut follower, mut ids) = (Follower::new(table.size()), BTreeSet::new());
    for click in &file.pieces {
        let problem = |why: String| document.problem(None, format!("piece {}: {why}", click.id));
        if !ids.insert(click.id) {
            return Err(problem("it is listed twice; give each piece its own id".to_owned()).into());
        }
        let first_alike = file.pieces.iter().find(|other| other.group.is_some() && other.group == click.group);
        let prospects = Prospects { squad: first_alike.map(|first| first.id), ..Prospects::default() };
        follower.place([Piece { prospects, ..click.piece(table).map_err(problem)? }]);
    }
    Ok(follower)
}

impl Click {
    fn piece(&self, table: &Table) -> Result<Piece, String> {
        let size = table.size();
        let at = Point { x: self.x, y: self.y, z: self.z };
        if !size.reaches(at, OVERHANG) || !(-OVERHANG..=LARGEST).contains(&self.z) {
            return Err(format!(
                "{}, {}, {} is not on a table of {} x {}; give inches from the near-left corner, not pixels",
                self.x.0, self.y.0, self.z.0, size.width.0, size.depth.0
            ));
        }
        let side = |name: &str, given: Option<Inches>| match given {
            Some(length) if length > Inches::ZERO && length <= LARGEST => Ok(length),
            Some(length) => {
                Err(format!("its {name} cannot be {}; give inches, above 0 and up to {}", length.0, LARGEST.0))
            }
            None => Err(format!("a vehicle needs its {name}; give it in inches")),
        };
        let shape = match self.kind {
            Kind::Figure => Shape::figure(side("height", self.height.or(Some(MINIFIG_HEIGHT)))?),
            Kind::Vehicle => Shape::Hull(Footprint::new(
                side("length", self.length)?,
                side("width", self.width)?,
                side("height", self.height.or(Some(HULL_HEIGHT)))?,
            )),
        };
        let pose = Pose { at, heading: self.heading.normalised() };
        Ok(Piece::clicked(FollowId(self.id), pose, shape))
    }
}
