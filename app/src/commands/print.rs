//! `brikscope print`: anchors, tags and tokens at true size.

use std::path::PathBuf;

use battle::files;
use calibration::Table;
use media::print::{Ids, Paper, Sheets, TagSizes};
use serde_json::json;
use tabletop::{Inches, Millimetres, TableSize};

use super::Output;
use crate::failure::Failure;

/// With no table file, only the guide's drawing depends on the table's size.
const USUAL_TABLE: TableSize = TableSize { width: Inches(48.0), depth: Inches(36.0) };

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The PDF file to write
    #[arg(long, value_name = "FILE.pdf")]
    out: PathBuf,
    /// a4 or letter [default: the locale's]
    #[arg(long)]
    paper: Option<Paper>,
    /// Which tags: 0-7 are anchors, 8 and 9 blast tokens, 10-399 figures, 400-586 vehicles [default: 0-49,400-405]
    #[arg(long)]
    ids: Option<Ids>,
    /// Give figures' and vehicles' tags two tongues to pin under a plate
    #[arg(long)]
    cards: bool,
    /// Add the board for calibrating a lens, even with --ids
    #[arg(long)]
    lens_board: bool,
    /// Leave out the page of drawings
    #[arg(long)]
    no_guide: bool,
    /// Take the family, the anchors and the sizes from a table file
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// The side of an anchor's black square [default: 80]
    #[arg(long, value_name = "MM")]
    anchor_mm: Option<f64>,
    /// The side of a blast token's black square [default: 38.4]
    #[arg(long, value_name = "MM")]
    token_mm: Option<f64>,
    /// The side of a figure's black square [default: 25.6]
    #[arg(long, value_name = "MM")]
    figure_mm: Option<f64>,
    /// The side of a vehicle's black square [default: 38.4]
    #[arg(long, value_name = "MM")]
    vehicle_mm: Option<f64>,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    if !args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf")) {
        let name = args.out.display();
        return Err(Failure::input(format!("{name} does not end with .pdf; choose another place with --out")));
    }
    files::check(&args.out)?;
    let table = args.table.as_deref().map_or_else(|| Ok(Table::standard(USUAL_TABLE)), Table::read)?;
    let [anchor, token, figure, vehicle] =
        [args.anchor_mm, args.token_mm, args.figure_mm, args.vehicle_mm].map(|side| side.map(Millimetres));
    let table = TagSizes { anchor, token, figure, vehicle }.applied_to(&table).map_err(Failure::input)?;
    let paper = args.paper.unwrap_or_else(Paper::local);
    let mut sheets = Sheets { cards: args.cards, guide: !args.no_guide, ..Sheets::kit(table, paper) };
    if let Some(ids) = args.ids {
        sheets.ids = ids;
        sheets.lens_board = args.lens_board;
    }
    let pdf = sheets.pdf().map_err(Failure::input)?;

    let written = files::write(&args.out, &pdf.bytes)?;
    written.note().into_iter().for_each(|note| output.warn(note));
    let file = written.path.display();
    let (ids, pages) = (sheets.ids.to_string(), pdf.pages);
    let plural = if pages == 1 { "" } else { "s" };
    output.show(
        &json!({"file": file.to_string(), "paper": paper, "pages": pages, "ids": ids}),
        format!("Wrote {file}: tags {ids} on {pages} page{plural} of {paper}. Print it at 100% on matt paper."),
    )
}
