//! `brikscope detect`: the tags in one picture.

use std::fmt;
use std::path::PathBuf;

use calibration::{Family, Pixel, Tag};
use serde::Serialize;
use vision::Frame;

use super::Output;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The picture to search
    picture: PathBuf,
    /// tag36h11, tag25h9, tag16h5, aruco-original, or aruco-NxN-COUNT such as aruco-6x6-250
    #[arg(long, default_value_t, value_name = "F")]
    family: Family,
}

#[derive(Serialize)]
struct Found {
    width: u32,
    height: u32,
    family: Family,
    tags: Vec<FoundTag>,
}

#[derive(Serialize)]
struct FoundTag {
    id: u16,
    corners: [[f64; 2]; 4],
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    vision::check_family(args.family).map_err(Failure::other)?;
    let frame = Frame::read(&args.picture)?;
    let tags = vision::detect(&frame, args.family);
    if tags.is_empty() && vision::detect(&frame.mirrored(), args.family).len() > 1 {
        output.warn("the picture is mirrored, so its tags do not read; turn off mirroring in the camera's app");
    } else if tags.is_empty()
        && let Some(found) = vision::other_family(&frame, args.family)
    {
        output.warn(format!("the picture holds {found} tags, not {}; give --family {found}", args.family));
    }
    let size = frame.size();
    let found = Found {
        width: size.width,
        height: size.height,
        family: args.family,
        tags: tags.iter().map(FoundTag::from).collect(),
    };
    output.show(&found, &found)
}

impl From<&Tag> for FoundTag {
    fn from(tag: &Tag) -> Self {
        let rounded = |Pixel { x, y }| [x, y].map(|at| (at * 1000.0).round() / 1000.0);
        Self { id: tag.id.0, corners: tag.corners.map(rounded) }
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.tags.len() == 1 { "" } else { "s" };
        write!(f, "{} {} tag{plural} in {}x{} pixels", self.tags.len(), self.family, self.width, self.height)?;
        for tag in &self.tags {
            write!(f, "\n{:>5} ", tag.id)?;
            tag.corners.iter().try_for_each(|[x, y]| write!(f, "  ({x:6.1}, {y:6.1})"))?;
        }
        Ok(())
    }
}
