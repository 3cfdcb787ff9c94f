//! The page that shows where everything goes.

use super::Sheets;
use super::canvas::{Canvas, Type};
use super::drawings;
use super::page::{MARGIN, Page, TOP};

const COLUMN_GAP: f32 = 10.0;

/// A title, a drawing and a caption.
type Panel<'a> = (&'a str, &'a dyn Fn(&mut Canvas), &'a str);

pub(super) fn page(sheets: &Sheets) -> Page {
    let anchors = |canvas: &mut Canvas| drawings::anchors(canvas, &sheets.table);
    let panels: [Panel<'_>; 6] = [
        (
            "1  Lay the anchors round the table",
            &anchors,
            "Cut on the dashed lines, and leave every tag's white margin whole and blank. Tape the anchors flat from \
             underneath, arrows pointing away from you. The window's set-up needs no measuring.",
        ),
        (
            "2  Put the camera as high as you can",
            &drawings::cameras,
            "Straight overhead is best. A shelf or a tripod will do if it looks down steeply and takes in every anchor. \
             Keep lamps to one side, so that they do not shine back from the tags.",
        ),
        (
            "3  A figure's tag goes on its base",
            &drawings::base,
            "Stick the tag to a 4 x 4 tile at the back of a 4 x 6 plate. Leave one row of studs empty under the label, \
             so that the figure does not hide the tag, and stand the figure on the front row.",
        ),
        (
            "4  Or on top, for a camera on a tripod",
            &drawings::on_top,
            "From a low camera, figures and walls hide the bases. Carry the tag level above the figure's head, with its \
             arrow to the front, and choose \"on top\" for that piece in the window.",
        ),
        (
            "5  No tiles and no glue: use cards",
            &drawings::card,
            "Print with the cards option, on thin card. Lay a card on the studs of a 4 x 6 plate, slip its two tongues \
             between the front studs and pin them under a 1 x 4 plate for the figure.",
        ),
        (
            "6  Vehicles and blast tokens",
            &drawings::vehicle_and_token,
            "A vehicle's tag lies level on its roof, with the arrow to the nose. Put a blast token where a grenade lands: \
             the rings are drawn round the middle of its black square.",
        ),
    ];

    let mut page = Page::new("Where everything goes", sheets.paper);
    let width = (sheets.paper.size().0 - 2.0 * MARGIN - COLUMN_GAP) / 2.0;
    let height = (sheets.paper.bottom() - TOP - 2.0) / 3.0;
    for (place, (title, drawing, caption)) in (0_u8..).zip(panels) {
        let corner = (MARGIN + f32::from(place % 2) * (width + COLUMN_GAP), TOP + f32::from(place / 2) * height);
        page.canvas.within(corner, 1.0, |canvas| {
            canvas.text((0.0, 6.0), Type::HEADING, title);
            canvas.within((0.0, 9.5), 1.0, drawing);
            canvas.paragraph((0.0, drawings::HEIGHT + 14.5), width, Type::BODY, caption);
        });
    }
    page
}
