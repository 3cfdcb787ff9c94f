use std::fs;
use std::ops::Range;
use std::process::Command;

use battle::overlay::Colour;
use tabletop::{Inches, TableSize};
use vision::{Board, Frame, LensCalibration, detect, pictures_in, tag_cells};

use super::*;

const DPI: f64 = 300.0;

fn kit(paper: Paper) -> Sheets {
    Sheets::kit(Table::standard(TableSize { width: Inches(48.0), depth: Inches(36.0) }), paper)
}

fn rasterised(sheets: &Sheets) -> Vec<Frame> {
    let (folder, pdf) = (tempfile::tempdir().unwrap(), sheets.pdf().unwrap());
    fs::write(folder.path().join("tags.pdf"), pdf.bytes).unwrap();
    let arguments = ["-r", &DPI.to_string(), "-gray", "-tiff", "tags.pdf", "page"];
    let output = Command::new("pdftoppm").args(arguments).current_dir(&folder).output().expect("poppler's pdftoppm");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    let pages: Vec<_> = pictures_in(folder.path()).unwrap().iter().map(|page| Frame::read(page).unwrap()).collect();
    assert_eq!(pages.len(), pdf.pages);
    pages
}

/// Asserts that the pages hold each id once, upright, at its size, inside a whole white cell.
fn assert_true_to_size(sheets: &Sheets, pages: &[Frame]) {
    let (family, mut found, mut worst) = (sheets.table.family(), Vec::new(), 0.0_f64);
    for page in pages {
        for tag in detect(page, family) {
            let [top_left, top_right, bottom_right, _] = tag.corners;
            assert!(top_right.x - top_left.x > 50.0 * (top_right.y - top_left.y).abs(), "{tag:?} is not upright");
            let side = Inches::from(sheets.table.tag_size(tag.id).unwrap()).0 * DPI;
            let cell = side / (tag_cells(family, tag.id).unwrap().side() - 2) as f64;
            // The detector says roughly where to look, and the pixels are counted here.
            let (x, y) = ((top_left.x + cell / 2.0) as usize, (bottom_right.y - cell / 2.0) as usize);
            let (columns, rows) = (dark_run(x, |x| luma(page, x, y)), dark_run(y, |y| luma(page, x, y)));
            worst = [&columns, &rows].iter().map(|run| (run.len() as f64 / side - 1.0).abs()).fold(worst, f64::max);
            assert_eq!(mark_in_margin(page, columns, rows, cell as usize), None, "{tag:?}");
            found.push(tag.id);
        }
    }
    found.sort();
    assert_eq!(found, sheets.ids.iter().collect::<Vec<_>>());
    println!("worst side: {:.2}%", worst * 100.0);
    assert!(worst < 0.005_f64.max(1.0 / Inches::from(sheets.table.smallest_tag()).0 / DPI), "over a dot");
}

fn luma(page: &Frame, x: usize, y: usize) -> u8 {
    page.luma()[y * page.size().width as usize + x]
}

fn dark_run(inside: usize, luma: impl Fn(usize) -> u8) -> Range<usize> {
    let light = |at: &usize| luma(*at) > 127;
    (0..inside).rfind(light).unwrap() + 1..(inside..usize::MAX).find(light).unwrap()
}

fn mark_in_margin(page: &Frame, columns: Range<usize>, rows: Range<usize>, cell: usize) -> Option<(usize, usize)> {
    let grown = |run: &Range<usize>, by: usize| run.start - by..run.end + by;
    let in_square = |x, y| grown(&columns, 1).contains(&x) && grown(&rows, 1).contains(&y);
    let mut pixels = grown(&rows, cell).flat_map(|y| grown(&columns, cell).map(move |x| (x, y)));
    pixels.find(|&(x, y)| !in_square(x, y) && luma(page, x, y) != 255)
}

#[test]
fn the_kit_gives_back_every_id_upright_and_true_to_size() {
    let sheets = kit(Paper::A4);
    assert_eq!(sheets.ids.to_string(), "0-49,400-405");
    let pages = rasterised(&sheets);
    assert_eq!((pages[0].size().width, pages[0].size().height), (2481, 3508));
    assert_true_to_size(&sheets, &pages);
}

#[test]
fn so_do_cards_of_other_sizes_on_letter_paper() {
    let size = |side| Some(Millimetres(side));
    let sizes = TagSizes { anchor: size(160.0), token: size(20.0), figure: size(32.0), vehicle: None };
    let table = sizes.applied_to(&kit(Paper::Letter).table).unwrap();
    let ids = "7, 9, 396\u{2013}400, 586".parse().unwrap();
    let sheets = Sheets { table, ids, base: Base::Card, guide: false, lens_board: false, ..kit(Paper::Letter) };
    assert_eq!(sheets.table.tag_size(TagId(399)), size(32.0));
    let pages = rasterised(&sheets);
    assert_eq!((pages[0].size().width, pages[0].size().height), (2550, 3300));
    assert_true_to_size(&sheets, &pages);
}

#[test]
fn a_page_of_pieces_tags_has_a_true_ruler_down_its_side() {
    let page =
        &rasterised(&Sheets { ids: "10-40".parse().unwrap(), guide: false, lens_board: false, ..kit(Paper::A4) })[0];
    let dots = |millimetres: f64| Inches::from(Millimetres(millimetres)).0 * DPI;
    // The millimetre marks point towards the paper's edge, and every tenth is the longest.
    let is_mark = |&y: &usize| luma(page, dots(210.0 - 5.9) as usize, y) < 127;
    let marks: Vec<usize> = (dots(22.0) as usize..dots(125.0) as usize).filter(is_mark).collect();
    assert!(((marks[marks.len() - 1] - marks[0]) as f64 - dots(100.0)).abs() < 3.0, "{marks:?}");
}

#[test]
fn the_lens_board_is_the_one_that_calibration_looks_for() {
    let pages = rasterised(&Sheets { ids: Ids::default(), guide: false, ..kit(Paper::Letter) });
    let mut calibration = LensCalibration::new(Board::PRINTED);
    calibration.add_photo(&pages[0]);
    assert_eq!((pages.len(), calibration.covered().count()), (1, 6 * 8));
}

#[test]
fn what_cannot_be_printed_is_refused_with_the_choices() {
    for typed in ["", "7-3", "1-", "-4", "ten", "70000"] {
        assert!(matches!(typed.parse::<Ids>(), Err(PrintError::Ids(_))), "{typed}");
    }
    let refusal = |sheets: Sheets| sheets.pdf().unwrap_err().to_string();
    let beyond = Sheets { ids: "580-600".parse().unwrap(), ..kit(Paper::A4) };
    assert_eq!(refusal(beyond), "there is no tag 587; choose from 0-586");
    let huge = TagSizes { anchor: Some(Millimetres(161.0)), ..TagSizes::default() };
    let table = huge.applied_to(&kit(Paper::A4).table).unwrap();
    assert!(refusal(Sheets::kit(table, Paper::A4)).contains("from 8 to 160 mm"));
}

#[test]
fn named_tags_on_the_smallest_tiles_and_on_paper_bases_keep_their_margins() {
    let names = ["Ann", "Zoë the Exceedingly Long-Winded (Retired)", "سلسلة", ""];
    let owner = |(id, name): (u16, &str)| (TagId(id), Owner { name: name.to_owned(), colour: Colour::BAD });
    let table =
        TagSizes { figure: Some(Millimetres(12.8)), ..TagSizes::default() }.applied_to(&kit(Paper::A4).table).unwrap();
    for base in [Base::Tile, Base::Paper] {
        let (ids, owners) = ("10-13".parse().unwrap(), (10..).zip(names).map(owner).collect());
        let sheets = Sheets { table: table.clone(), ids, owners, base, lens_board: false, ..kit(Paper::A4) };
        assert_true_to_size(&sheets, &rasterised(&sheets));
    }
}

#[test]
fn forty_tags_take_about_twenty_cuts() {
    for paper in [Paper::A4, Paper::Letter] {
        let sheets = Sheets { ids: "10-49".parse().unwrap(), ..kit(paper) };
        let cutouts: Vec<Cutout> = sheets.ids.iter().map(|id| Cutout::new(id, &sheets).unwrap()).collect();
        assert_eq!(layout::cuts(&cutouts, paper), 22);
    }
}
