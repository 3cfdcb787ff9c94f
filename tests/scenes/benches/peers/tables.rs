//! Real photographs of tables and floors with loose tags on them.

use brikscope_scenes::{Marker, RealTable, TableView, ViewScore};
use calibration::{Lens, Table};
use tabletop::Inches;
use vision::{Source, SourceSpec, Tracker};

use crate::heading;
use crate::stage::markers;

/// Prints how many tags are found on each table, and the worst errors.
pub(crate) fn report() {
    let Some(tables) = brikscope_scenes::photos("tables") else { return };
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
    for table in RealTable::all_in(&tables).unwrap() {
        for view in &table.views {
            let ViewScore { found, of, misread, range, across, height } = view.score(&track(&table, view));
            let peer = view.peer.as_ref().map_or("- | -".to_owned(), |peer| {
                format!("{} ({}) | {}", peer.found, peer.name, cell(&[peer.across, peer.height]))
            });
            println!(
                "| {} {} | {found}/{of} | {misread} | {} | {} | {peer} | {} |",
                table.folder.file_name().unwrap().display(),
                view.sources.join(" + "),
                cell(&[range]),
                cell(&[across, height]),
                cell(&[table.truth_error.xy, table.truth_error.z].map(Some)),
            );
        }
    }
}

/// The markers of the last frame.
fn track(RealTable { folder, lens, .. }: &RealTable, view: &TableView) -> Vec<Marker> {
    let lens = lens.as_ref().map(|name| Lens::read(&folder.join(name)).unwrap());
    let mut tracker = Tracker::new(Table::read(&folder.join("table.toml")).unwrap(), vec![lens; view.sources.len()]);
    let open =
        |name: &String| Source::open(&folder.join(name).to_str().unwrap().parse::<SourceSpec>().unwrap()).unwrap();
    let mut sources: Vec<Source> = view.sources.iter().map(open).collect();
    let moments = std::iter::from_fn(|| sources.iter_mut().map(|source| source.next_frame().unwrap()).collect());
    markers(&moments.map(|frames: Vec<_>| tracker.track(&frames)).last().unwrap())
}

fn cell(lengths: &[Option<Inches>]) -> String {
    let each = lengths.iter().map(|length| length.map_or("-".to_owned(), |length| format!("{:.2}", length.0)));
    each.collect::<Vec<_>>().join("; ")
}
