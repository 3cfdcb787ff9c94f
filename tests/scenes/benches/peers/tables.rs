//! Real photographs of tables and floors with loose tags on them.

use std::path::Path;

use brikscope_scenes::Marker;
use calibration::{Lens, Table};
use serde::Deserialize;
use tabletop::Point;
use vision::{Source, SourceSpec, Tracker};

use crate::heading;
use crate::stage::markers;

#[derive(Deserialize)]
struct Expected {
    lens: Option<String>,
    truth_error_in: TruthError,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct TruthError {
    xy: f64,
    z: f64,
}

/// One call of `brikscope track`.
#[derive(Deserialize)]
struct Run {
    sources: Vec<String>,
    markers: Vec<Place>,
    /// The general detector's figures that came with the photographs.
    peer: Option<Peer>,
}

#[derive(Deserialize)]
struct Place {
    id: u16,
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Deserialize)]
struct Peer {
    name: String,
    found: usize,
    max_xy_in: Option<f64>,
    max_z_in: Option<f64>,
}

/// Prints how many tags are found on each table, and the worst errors.
pub(crate) fn report() {
    let Some(tables) = brikscope_scenes::photos("tables") else { return };
    let mut folders: Vec<_> = tables.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    let errors = "Worst error across; in height, in";
    heading(&[
        "Real table",
        "Found",
        "Misread ids",
        "Worst range error, in",
        errors,
        "The peer finds",
        errors,
        "The truth's own",
    ]);
    for folder in folders {
        let expected: Expected = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
        for run in &expected.runs {
            let peer = run.peer.as_ref().map_or("- | -".to_owned(), |peer| {
                format!("{} ({}) | {}; {}", peer.found, peer.name, inches(peer.max_xy_in), inches(peer.max_z_in))
            });
            let (own, TruthError { xy, z }) = (cells(run, &track(&folder, &expected, run)), &expected.truth_error_in);
            let name = folder.file_name().unwrap().display();
            println!("| {name} {} | {own} | {peer} | {xy:.2}; {z:.2} |", run.sources.join(" + "));
        }
    }
}

/// The markers in view in the last frame.
fn track(folder: &Path, expected: &Expected, run: &Run) -> Vec<Marker> {
    let lens = expected.lens.as_ref().map(|name| Lens::read(&folder.join(name)).unwrap());
    let mut tracker = Tracker::new(Table::read(&folder.join("table.toml")).unwrap(), vec![lens; run.sources.len()]);
    let open =
        |name: &String| Source::open(&folder.join(name).to_str().unwrap().parse::<SourceSpec>().unwrap()).unwrap();
    let mut sources: Vec<Source> = run.sources.iter().map(open).collect();
    let moments = std::iter::from_fn(|| sources.iter_mut().map(|source| source.next_frame().unwrap()).collect());
    let last = moments.map(|frames: Vec<_>| tracker.track(&frames)).last().unwrap();
    markers(&last).into_iter().filter(|marker| marker.seen).collect()
}

fn cells(run: &Run, markers: &[Marker]) -> String {
    let pair = |marker: &Marker| {
        let place = run.markers.iter().find(|place| place.id == marker.id)?;
        Some((marker.at(), Point::new(place.x, place.y, place.z)))
    };
    let pairs: Vec<(Point, Point)> = markers.iter().filter_map(pair).collect();
    let ranges = pairs.iter().enumerate().flat_map(|(index, &(said, real))| {
        pairs[..index].iter().map(move |other| (said.distance(other.0) - real.distance(other.1)).0.abs())
    });
    format!(
        "{}/{} | {} | {} | {}; {}",
        pairs.len(),
        run.markers.len(),
        markers.len() - pairs.len(),
        inches(ranges.reduce(f64::max)),
        inches(pairs.iter().map(|&(said, real)| said.plan_distance(real).0).reduce(f64::max)),
        inches(pairs.iter().map(|(said, real)| (said.z - real.z).0.abs()).reduce(f64::max)),
    )
}

fn inches(length: Option<f64>) -> String {
    length.map_or("-".to_owned(), |length| format!("{length:.2}"))
}
