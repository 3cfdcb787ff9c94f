//! `brikscope print`: anchors, tags and tokens at true size.

use std::path::PathBuf;

use battle::{Battle, files};
use calibration::Table;
use media::print::{self, Base, Ids, Paper, Sheets, TagSizes};
use serde_json::json;
use tabletop::{Millimetres, TableSize};

use super::Output;
use crate::failure::Failure;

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
    /// Give figures' tags a base of paper, with flaps that fold up round the legs
    #[arg(long, conflicts_with = "cards")]
    paper_bases: bool,
    /// Print only what this battle's untagged pieces need, with their names. Each takes over when it is put on
    #[arg(long, value_name = "BATTLE", conflicts_with_all = ["ids", "table"])]
    battle: Option<PathBuf>,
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
    let mut battle = args.battle.as_deref().map(Battle::open).transpose()?;
    let table = match (&battle, &args.table) {
        (Some(battle), _) => print::table_for(battle),
        (None, Some(path)) => Table::read(path)?,
        (None, None) => Table::standard(TableSize::default()),
    };
    let [anchor, token, figure, vehicle] =
        [args.anchor_mm, args.token_mm, args.figure_mm, args.vehicle_mm].map(|side| side.map(Millimetres));
    let table = TagSizes { anchor, token, figure, vehicle }.applied_to(&table).map_err(Failure::input)?;
    let paper = args.paper.unwrap_or_else(Paper::local);
    let base = match (args.cards, args.paper_bases) {
        (true, _) => Base::Card,
        (_, true) => Base::Paper,
        _ => Base::Tile,
    };
    let mut sheets = Sheets { base, guide: !args.no_guide, ..Sheets::kit(table, paper) };
    let mut reserving = None;
    if let Some(battle) = &battle {
        let pieces: Vec<_> = battle.pieces_to_tag().map(|piece| piece.id).collect();
        reserving = Some(sheets.for_pieces(battle, &pieces)?);
        sheets.lens_board = args.lens_board;
    }
    if let Some(ids) = args.ids {
        sheets.ids = ids;
        sheets.lens_board = args.lens_board;
    }
    let pdf = sheets.pdf().map_err(Failure::input)?;

    let written = files::write(&args.out, &pdf.bytes)?;
    if let Some((battle, command)) = battle.as_mut().zip(reserving) {
        battle.run(command)?;
    }
    written.note().into_iter().for_each(|note| output.warn(note));
    let file = written.path.display();
    let (ids, pages) = (sheets.ids.to_string(), pdf.pages);
    let plural = if pages == 1 { "" } else { "s" };
    output.show(
        &json!({"file": file.to_string(), "paper": paper, "pages": pages, "ids": ids}),
        format!("Wrote {file}: tags {ids} on {pages} page{plural} of {paper}. Print it at 100% on matt paper."),
    )
}
