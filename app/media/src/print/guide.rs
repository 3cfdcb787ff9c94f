//! The first page: the parts that are needed, and where everything goes. It shows only what is on the other pages.

use calibration::TagRole;

use super::canvas::{Canvas, Type};
use super::cutout::{Base, Cutout};
use super::page::{MARGIN, Page, TOP};
use super::{Sheets, drawings, parts};

const COLUMN_GAP: f32 = 10.0;
const PARTS_LINE: f32 = 4.1;
/// The height of a panel at full size: its title, its drawing and four lines of caption.
const PANEL: f32 = drawings::HEIGHT + 28.0;

/// A title, a drawing and a caption.
type Panel<'a> = (&'a str, Box<dyn Fn(&mut Canvas) + 'a>, &'a str);

pub(super) fn page(sheets: &Sheets, cutouts: &[Cutout]) -> Page {
    let mut page = Page::new("What you need, and where everything goes", sheets.paper);
    let mut top = TOP + 3.0;
    for line in parts::list(cutouts, sheets.paper) {
        page.canvas.text((MARGIN, top), Type::BODY, &line);
        top += PARTS_LINE;
    }
    let panels = panels(sheets, cutouts);
    let width = (sheets.paper.size().0 - 2.0 * MARGIN - COLUMN_GAP) / 2.0;
    let scale = ((sheets.paper.bottom() - top) / (panels.len().div_ceil(2) as f32 * PANEL)).min(1.0);
    for (place, (title, drawing, caption)) in (0_u8..).zip(panels) {
        let corner = (MARGIN + f32::from(place % 2) * (width + COLUMN_GAP), top + f32::from(place / 2) * PANEL * scale);
        page.canvas.within(corner, scale, |canvas| {
            canvas.text((0.0, 6.0), Type::HEADING, &format!("{}  {title}", place + 1));
            canvas.within((0.0, 9.5), 1.0, drawing);
            canvas.paragraph((0.0, drawings::HEIGHT + 14.5), width / scale, Type::BODY, caption);
        });
    }
    page
}

fn panels<'a>(sheets: &'a Sheets, cutouts: &[Cutout]) -> Vec<Panel<'a>> {
    let has = |role: TagRole| cutouts.iter().any(|cutout| cutout.role == role);
    let mut panels: Vec<Panel<'a>> = Vec::new();
    if has(TagRole::Anchor) {
        panels.push((
            "Lay the anchors round the table",
            Box::new(|canvas| drawings::anchors(canvas, &sheets.table)),
            "Tape the anchors flat from underneath, arrows pointing away from you. The window's set-up needs no \
             measuring.",
        ));
        panels.push((
            "Put the camera as high as you can",
            Box::new(drawings::cameras),
            "Straight overhead is best. A shelf or a tripod will do if it looks down steeply and takes in every anchor. \
             Keep lamps to one side, so that they do not shine back from the tags.",
        ));
    }
    if has(TagRole::Figure) {
        panels.push(figure_panel(sheets.base));
    }
    // A tag that is printed for its piece is known to lie behind it.
    if has(TagRole::Figure) && sheets.owners.is_empty() {
        panels.push((
            "Or on top, for a camera on a tripod",
            Box::new(drawings::on_top),
            "From a low camera, figures and walls hide the bases. Carry the tag level above the figure's head, with its \
             arrow to the front, and choose \"on top\" for that piece in the window.",
        ));
    }
    if has(TagRole::Vehicle) || has(TagRole::Token) {
        panels.push((
            "Vehicles and blast tokens",
            Box::new(drawings::vehicle_and_token),
            "A vehicle's tag lies level on its roof, with the arrow to the nose. Put a blast token where a grenade lands: \
             the rings are drawn round the middle of its black square.",
        ));
    }
    panels
}

fn figure_panel(base: Base) -> Panel<'static> {
    match base {
        Base::Tile => (
            "A figure's tag goes on its base",
            Box::new(drawings::base),
            "Stick the tag to the tile, at the back of the plate. Leave one row of studs empty under the label, and stand \
             the figure on the front row. Keep the tag's white margin whole and blank.",
        ),
        Base::Card => (
            "A figure's card is pinned to its base",
            Box::new(drawings::card),
            "Print on thin card. Lay a card on the studs of the plate, slip its two tongues between the front studs and \
             pin them under a 1 x 4 plate for the figure. Keep the tag's white margin whole and blank.",
        ),
        Base::Paper => (
            "A figure stands on its tag's paper",
            Box::new(drawings::paper_base),
            "Print on thin card. Snip the two short dashed lines, and fold the flaps up. Stand the figure between them with \
             its back to the tag, and tape the flaps to its legs. Keep the tag's white margin whole and blank.",
        ),
    }
}
