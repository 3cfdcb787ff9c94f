//! Tags found in real photographs.

use std::path::Path;

use calibration::{Family, Pixel, Tag};
use serde::Deserialize;
use vision::Frame;

use crate::detectors::Detector;

#[derive(Deserialize)]
struct Expected {
    picture: Option<String>,
    family: Family,
    #[serde(default)]
    tags: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    id: u16,
    corners: [[f64; 2]; 4],
    side_px: f64,
}

/// Prints how many listed tag36h11 tags each detector finds, and how many it invents among bricks.
pub(crate) fn report(detectors: &mut [Detector]) {
    let Some(folder) = brikscope_scenes::photos("") else { return };
    let cases: Vec<_> =
        folder.join("detect").read_dir().unwrap().filter_map(|entry| case(&entry.unwrap().path())).collect();
    let bricks: Vec<Frame> =
        vision::pictures_in(&folder.join("no-tags")).unwrap().iter().map(|path| Frame::read(path).unwrap()).collect();
    let listed: usize = cases.iter().map(|(_, listed)| listed.len()).sum();
    println!(
        "\n| Photographs | Tags found, of {listed} | False tags in {} pictures of bricks |\n|---|---|---|",
        bricks.len()
    );
    for Detector { name, detect } in detectors {
        let hits = |(frame, listed): &(Frame, Vec<Listed>)| {
            let found = detect(frame);
            listed.iter().filter(|listed| found.iter().any(|tag| is_same(tag, listed))).count()
        };
        let found: usize = cases.iter().map(hits).sum();
        println!("| {name} | {found} | {} |", bricks.iter().map(|frame| detect(frame).len()).sum::<usize>());
    }
}

fn case(folder: &Path) -> Option<(Frame, Vec<Listed>)> {
    let expected: Expected = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let picture = expected.picture.filter(|_| expected.family == Family::Tag36h11)?;
    Some((Frame::read(&folder.join(picture)).unwrap(), expected.tags))
}

fn is_same(tag: &Tag, listed: &Listed) -> bool {
    let near = |(found, at): (&Pixel, [f64; 2])| found.distance(at.into()) < (0.25 * listed.side_px).max(3.0);
    tag.id.0 == listed.id && tag.corners.iter().zip(listed.corners).all(near)
}
