//! An inspection as files: a picture of each stage, and a list of the squares.

use std::sync::Arc;

use battle::overlay::{Colour, Drawing, Rect};
use image::buffer::ConvertBuffer;
use image::{Rgba, RgbaImage, imageops};
use vision::{Inspection, JudgedSquare, Reader};

use super::{PictureView, Stage, draw};
use crate::paint::png;
use crate::{Error, Mask, MaskedFrame, Painter, TableSpace};

/// The longer side of a picture whose marks have a scale of 1, in pixels.
const USUAL_SIDE: f32 = 1600.0;
/// The size of a caption's text, and the height of each of its lines, as shares of the picture's width.
const CAPTION_TEXT: f32 = 0.0115;
const CAPTION_LINE: f32 = 0.02;
const WITHHELD: &str = "The table was not found, so the picture is left out. --whole-picture keeps it, with the room.";

/// The name and the contents of each file. Unless the `whole_picture` is asked for, they show only the table, and
/// of a picture that was not placed on it only the outlines of squares.
pub fn files(inspection: &Inspection, whole_picture: bool) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let (frame, size) = (inspection.frame.clone(), inspection.frame.size());
    let mask = if whole_picture { None } else { mask(inspection).map(Arc::new) };
    let shown = match &mask {
        Some(mask) => MaskedFrame::new(frame, Arc::clone(mask)),
        None => whole_picture.then(|| MaskedFrame::whole(frame)),
    };
    let blank = || RgbaImage::from_pixel(size.width, size.height, Rgba(Colour::INK.0));
    let ground = shown.as_ref().map_or_else(blank, MaskedFrame::rgba);
    let summary = if shown.is_some() { summary(inspection) } else { format!("{}. {WITHHELD}", inspection.tally()) };

    let (mut painter, mut files) = (Painter::default(), Vec::new());
    for (number, stage) in (1..).zip(Stage::ALL).filter(|(_, stage)| stage.is_in(inspection)) {
        let view = PictureView {
            project: &|pixel| [pixel.x as f32 + 0.5, pixel.y as f32 + 0.5],
            measure: &|text, size| painter.measure(text, size),
            scale: (size.width.max(size.height) as f32 / USUAL_SIDE).max(1.0),
        };
        let (drawing, mut picture) = (draw(inspection, stage, &view), ground.clone());
        painter.paint(&drawing, &mut picture);
        // Edges and squares would trace whatever lies beside the table.
        mask.iter().for_each(|mask| mask.blank_picture(&mut picture));
        let picture = captioned(&picture, [&summary, stage.key()], &mut painter);
        files.push((format!("{number}-{}.png", stage.to_string().to_lowercase()), png(&picture.convert())?));
    }
    files.push(("squares.txt".to_owned(), list(inspection).into_bytes()));
    Ok(files)
}

fn mask(inspection: &Inspection) -> Option<Mask> {
    let (placed, mut space) = (inspection.placed.as_ref()?, TableSpace::bare(&inspection.table));
    placed.sightings.iter().for_each(|sighting| space.add_figure(sighting.pose));
    Mask::new(&space, &placed.camera, inspection.frame.size())
}

fn summary(inspection: &Inspection) -> String {
    match (inspection.first_fault(), &inspection.placed) {
        (Some((fault, _)), _) => format!("{}; {fault}", inspection.tally()),
        (None, Some(_)) => inspection.tally(),
        (None, None) => format!("{}; the table was not found", inspection.tally()),
    }
}

/// `picture` with `lines` of text added below it, so that its pixels keep their places.
fn captioned(picture: &RgbaImage, lines: [&str; 2], painter: &mut Painter) -> RgbaImage {
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let strip = Rect::sized([0.0, height], [width, (CAPTION_LINE * width * lines.len() as f32).ceil()]);
    let mut whole = RgbaImage::from_pixel(picture.width(), strip.max[1] as u32, Rgba(Colour::INK.0));
    imageops::replace(&mut whole, picture, 0, 0);
    let mut drawing = Drawing::default();
    for (line, row) in lines.into_iter().zip(0_u8..) {
        let centre = [width / 2.0, height + CAPTION_LINE * width * (f32::from(row) + 0.5)];
        drawing.text(centre, line, CAPTION_TEXT * width, if row == 0 { Colour::WHITE } else { Colour::GREY });
    }
    painter.paint(&drawing, &mut whole);
    whole
}

fn list(inspection: &Inspection) -> String {
    let line = |square: &JudgedSquare| {
        let reader = match square.reader {
            Reader::General => "general",
            Reader::Guided => "guided",
        };
        let verdict = match square.verdict {
            Ok(id) => format!("taken: {id}"),
            Err(refusal) if square.is_half_read() => format!("half read: {refusal}"),
            Err(refusal) => format!("refused: {refusal}"),
        };
        let (centre, side) = (square.centre(), square.side());
        format!("{:7.1} {:7.1} {side:6.1}  {reader:<8} {verdict}\n", centre.x, centre.y)
    };
    let lines: String = inspection.squares.iter().map(line).collect();
    format!("{}\n\n      x       y   side  reader   verdict\n{lines}", summary(inspection))
}
