//! Why a click or a box did not bind what it was meant to.

use battle::Battle;
use calibration::Pixel;
use selection::words;
use tabletop::{Inches, Outline};
use vision::Inspection;

/// The remedy for a tag on a sheet.
const CUT_OUT: &str = "Cut a tag out, and lay it apart from the rest, to use it.";

pub(super) fn spare_tag(id: tabletop::TagId) -> String {
    format!("Tag {id} is on a sheet of spare tags. {CUT_OUT}")
}

/// What to say of a click on `pixel`, if a tag there is half read.
pub(super) fn half_read_tag(inspection: &Inspection, pixel: Pixel) -> Option<String> {
    inspection.half_read_at(pixel)?;
    Some(format!("That tag is only half read. {} To place by hand, click beside it.", cause(Some(inspection))))
}

/// What to say of a click on no tag and no piece, with nothing to place.
pub(super) fn nothing_there(inspection: Option<&Inspection>) -> String {
    format!("No tag is read there. {}", if_any_is_missed(inspection))
}

/// What to say of placing pieces by hand, if the click may have been meant for a tag.
pub(super) fn placed_by_hand(battle: &Battle, inspection: Option<&Inspection>, pieces: usize) -> Option<String> {
    let placed = format!("No free tag is read there, so you have placed {} by hand.", words::counted(pieces, "piece"));
    match inspection.and_then(Inspection::first_fault) {
        Some(_) => Some(format!("{placed} {}", if_any_is_missed(inspection))),
        None => battle.sightings().next().map(|_| placed),
    }
}

/// What to say of a box that holds `free` tags, where another number is `wanted`.
pub(super) fn boxed(
    battle: &Battle,
    inspection: Option<&Inspection>,
    area: &Outline,
    free: usize,
    wanted: usize,
) -> String {
    let has_spares = battle.spare_tags().iter().any(|tag| area.contains(tag.pose.at));
    let read = if free == 0 {
        "No free tag is read in that box".to_owned()
    } else {
        format!("That box holds {}", words::counted(free, "free tag"))
    };
    match inspection.map_or(0, |inspection| half_read_in(inspection, area)) {
        _ if wanted == 0 => "Pick a squad that needs tags first, and then drag a box round them.".to_owned(),
        _ if free > wanted => format!("{read}, for {wanted}. Mark a smaller one."),
        _ if free == 0 && has_spares => format!("That is a sheet of spare tags. {CUT_OUT}"),
        0 => format!("{read}, of the {wanted} wanted. {}", if_any_is_missed(inspection)),
        half => format!("{read}, of the {wanted} wanted, with {half} half read. {}", cause(inspection)),
    }
}

fn half_read_in(inspection: &Inspection, area: &Outline) -> usize {
    let Some(placed) = &inspection.placed else { return 0 };
    let places = inspection.half_read().filter_map(|square| placed.camera.locate(square.centre(), Inches::ZERO));
    places.filter(|&at| area.contains(at)).count()
}

/// The likeliest reason that tags do not read, as a clause.
fn reason(inspection: Option<&Inspection>) -> String {
    match inspection.and_then(Inspection::first_fault) {
        Some((fault, _)) => fault.to_string(),
        None => "figures may hide tags: spread them out, or turn their tags to the camera".to_owned(),
    }
}

fn cause(inspection: Option<&Inspection>) -> String {
    words::sentence(&format!("{}.", reason(inspection)))
}

/// The same where there may be no tag at all.
fn if_any_is_missed(inspection: Option<&Inspection>) -> String {
    format!("If it has missed one, {}.", reason(inspection))
}
