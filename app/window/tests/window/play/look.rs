//! How the table looks: its room, its labels, its icons and its colours.

use battle::overlay::Icon;
use egui::{Id, Key, Rect, Shape, Vec2, vec2};
use rules::{SideColour, SideId};

use super::firing_line;
use crate::evening::Evening;

/// Two hundred figures in squads of five, of which every other rank stands close, on a table as wide as a screen.
fn crowd() -> Evening {
    let mut orders = "table 72 x 36\nside Red\nside Blue\n".to_owned();
    for number in 0..200 {
        let (column, rank, side) = (f64::from(number % 20), number / 20, ["Red", "Blue"][usize::from(number >= 100)]);
        let (x, y) = (2.0 + column * [3.55, 1.6][rank as usize % 2], 2.0 + 3.5 * f64::from(rank));
        orders += &format!("spawn \"T {number}\" for {side} at {x},{y} squad=S{} items=gyro-rifle\n", number / 5);
    }
    Evening::after("tome", &(orders + "start anyway"))
}

/// The words that are painted on the table, and where.
fn labels(evening: &Evening, table: Rect) -> Vec<(String, Rect)> {
    let on_table = evening.player.window.output().shapes.iter().filter(|shape| shape.clip_rect == table);
    let words = |shape: &egui::epaint::ClippedShape| match &shape.shape {
        Shape::Text(text) if text.galley.text().is_ascii() => {
            Some((text.galley.text().to_owned(), text.galley.rect.translate(text.pos.to_vec2())))
        }
        _ => None,
    };
    on_table.filter_map(words).collect()
}

#[test]
fn no_label_of_two_hundred_lies_on_a_piece_a_card_or_another_or_off_the_screen() {
    let mut evening = crowd();
    for size in [vec2(1366.0, 768.0), vec2(3840.0, 2160.0)] {
        evening = evening.resized(size);
        let zoom = evening.player.window.ctx.zoom_factor();
        let table = Rect::from_min_max(evening.player.canvas().min, evening.player.canvas().max);
        assert!(table.area() * zoom * zoom > 0.8 * size.x * size.y, "the table has four fifths of the window");
        let ring = Vec2::splat(evening.at("T 0").distance(evening.at("T 1")) / 3.55 * 1.24);
        let rings: Vec<Rect> =
            (0..200).map(|number| Rect::from_center_size(evening.at(&format!("T {number}")), ring)).collect();
        for keys in [&[Key::N][..], &[Key::W], &[Key::Tab, Key::Enter], &[Key::Space]] {
            keys.iter().for_each(|&key| evening.player.press(key));
            evening.player.window.run_steps(150);
            let labels = labels(&evening, table);
            let has_card = keys != [Key::N];
            let card =
                evening.player.window.ctx.memory(|memory| memory.area_rect(Id::unique("cards"))).filter(|_| has_card);
            assert!(labels.len() > 100 && card.is_some() == has_card, "{} labels after {keys:?}", labels.len());
            for (index, (words, rect)) in labels.iter().enumerate() {
                let others = rings.iter().chain(&card).chain(labels[..index].iter().map(|(_, rect)| rect));
                let covered = others.clone().find(|other| other.intersects(rect.shrink(1.0)));
                assert!(table.contains_rect(*rect) && covered.is_none(), "{words} at {rect} on {covered:?}, {keys:?}");
            }
        }
        evening.player.press(Key::U);
    }
}

#[test]
fn a_card_goes_to_the_side_where_it_hides_neither_the_shooter_nor_its_target() {
    let orders =
        "table 72 x 36\nside Red\nside Blue\nspawn Ann for Red at 68,30\nspawn Bob for Blue at 60,30\nstart anyway";
    let mut evening = Evening::after("tome", orders);
    ["Ann", "Bob"].into_iter().for_each(|name| evening.click_piece(name));
    assert!(evening.player.find("Roll for me").rect().right() < evening.player.canvas().center().x);
}

#[test]
fn roles_explosives_and_flyers_are_marked_with_no_click() {
    let units =
        [("hero", Icon::Crown), ("medik", Icon::MedicalBag), ("scout", Icon::Binoculars), ("ninja", Icon::Ninja)];
    let spawn = |(x, (unit, _)): (u32, (&str, Icon))| format!("spawn My{unit} as {unit} for Red at {},5\n", 4 * x);
    let roles: String = (1..).zip(units).map(spawn).collect();
    let others = "spawn Bob for Blue at 5,25 items=grenade\nspawn Jet as flyer-small for Blue at 25,25";
    let painted = Evening::after("professionals", &format!("side Red\nside Blue\n{roles}{others}")).painted();
    for icon in [Icon::Crown, Icon::MedicalBag, Icon::Binoculars, Icon::Ninja, Icon::Aeroplane] {
        assert_eq!(painted.iter().filter(|words| **words == icon.to_string()).count(), 1, "{icon:?}");
    }
    assert_eq!(
        painted.iter().filter(|words| **words == Icon::Bomb.to_string()).count(),
        2,
        "Bob's, and the Blast tool's"
    );
}

#[test]
fn a_side_picks_a_free_colour_and_takes_its_name() {
    let mut evening = firing_line();
    evening.player.press(Key::G);
    ["Colour of side 1", "Green"].into_iter().for_each(|label| evening.player.click(label));
    evening.shows("Turn 1 · Green");
    assert_eq!(evening.battle().game().colour_of(SideId(0)), SideColour::Green);
}
