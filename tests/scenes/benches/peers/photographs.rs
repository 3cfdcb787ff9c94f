//! Tags found and measured in real photographs.

use std::path::Path;

use brikscope_scenes::{Photograph, Tally, entries, read_json};
use calibration::{Family, Lens, Pixel, Table, Tag};
use serde::Deserialize;
use tabletop::Inches;
use vision::{Frame, Source, SourceSpec, Tracker};

use crate::detectors::Detector;
use crate::stage::markers;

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
    let cases: Vec<_> = entries(&folder.join("detect")).unwrap().iter().filter_map(|folder| case(folder)).collect();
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
    let expected: Expected = read_json(&folder.join("expected.json")).unwrap();
    if expected.family != Family::Tag36h11 {
        return None;
    }
    let picture = expected.picture?;
    Some((Frame::read(&folder.join(picture)).unwrap(), expected.tags))
}

fn is_same(tag: &Tag, listed: &Listed) -> bool {
    let near = |(found, at): (&Pixel, [f64; 2])| found.distance(at.into()) < (0.25 * listed.side_px).max(3.0);
    tag.id.0 == listed.id && tag.corners.iter().zip(listed.corners).all(near)
}

/// Prints how well each flat layout is measured, over all its photographs.
pub(crate) fn layouts() {
    let Some(folder) = brikscope_scenes::photos("measure") else { return };
    println!("\n| Layout | Files | Markers measured; worst error, in | The best peer |\n|---|---|---|---|");
    for files in Photograph::all_in(&folder).unwrap().chunk_by(|a, b| a.folder == b.folder) {
        let summed = |tally: fn(&Photograph) -> Tally| {
            let add = |(sum, worst): (f64, Inches), one: Tally| (sum + one.measured, worst.max(one.worst));
            let (measured, worst) = files.iter().map(tally).fold((0.0, Inches::ZERO), add);
            format!("{measured:.0}; {:.2}", worst.0)
        };
        let name = files[0].folder.file_name().unwrap().display();
        println!("| {name} | {} | {} | {} |", files.len(), summed(measure), summed(|file| file.peer));
    }
}

fn measure(photograph: &Photograph) -> Tally {
    let Photograph { folder, name, .. } = photograph;
    let (table, lens) = (Table::read(&folder.join("table.toml")).unwrap(), Lens::read(&folder.join("lens.yml")).ok());
    let mut tracker = Tracker::new(table, vec![lens]);
    let mut source = Source::open(&SourceSpec::File(folder.join(name))).unwrap();
    let frames = std::iter::from_fn(|| source.next_frame().unwrap());
    photograph.tally(&frames.map(|frame| markers(&tracker.track(&[frame]))).collect::<Vec<_>>())
}
