//! Transports, flyers and bases.

use rules::Event;
use tabletop::{Inches, Point};

use super::{Evening, is_attack};

const FOE: &str = "spawn Foe as spaceman for Blue at 24,18 facing 270 count=3 squad=Foes items=gyro-rifle";

fn army(name: &str, places: &str) -> Evening {
    Evening::after("tome", &format!("side Red ready-made {name} \n side Blue \n {FOE} \n {places} \n start anyway"))
}

#[test]
fn a_figure_is_dragged_aboard_rides_along_and_a_squad_gets_out_together() {
    let mut evening =
        army("Armored Column", "place Truck at 10,5 facing 90 \n place Tank at 40,5 \n place Escort at 12,4");
    evening.player.drag(evening.at("Sergeant"), evening.at("Truck"));
    assert_eq!(evening.piece("Sergeant").aboard, Some(evening.piece("Truck").id));

    evening.drag_piece("Truck", 10.0, 12.0);
    assert!(evening.piece("Sergeant").at().unwrap().distance(Point::new(10.0, 12.0, 0.0)) < Inches(0.1));

    evening.player.click("End turn");
    evening.player.end_turn();
    evening.click_piece("Truck");
    for step in ["Select Lieutenant", "Squad of 5", "Get out"] {
        evening.player.click(step);
    }
    let riders: Vec<String> =
        evening.battle().game().aboard(evening.piece("Truck").id).map(|it| it.name.clone()).collect();
    assert_eq!(riders, ["Truck Driver", "Sergeant"]);
    assert!(evening.piece("Rider 1").distance_to(&evening.piece("Rider 2")).unwrap().value > Inches(0.5));
}

#[test]
fn a_flyer_keeps_its_height_and_bombs_a_spot_on_its_path() {
    let mut evening = army("Air Wing", "place Bomber at 24,10,6 facing 90");
    evening.drag_piece("Bomber", 24.0, 21.5);
    assert_eq!(evening.piece("Bomber").at().unwrap().z, Inches(6.0));

    evening.click_piece("Bomber");
    evening.player.click("Drop");
    evening.click_spot(24.0, 16.8);
    evening.roll("66");
    evening.finish();
    assert_eq!(evening.count(|event| matches!(event, Event::Waived { .. })), 0, "{}", evening.player.text());
    assert!(evening.count(|event| matches!(event, Event::Blast { .. })) > 0, "{}", evening.player.text());
}

#[test]
fn a_base_lists_who_is_inside_and_fires_its_turret() {
    let mut evening = army("Garrison", "place Outpost at 24,8 facing 90");
    evening.click_piece("Outpost");
    evening.shows("Select Turret Gunner");
    evening.click_piece("Foe 1");
    evening.finish();
    assert_eq!((evening.count(is_attack), evening.count(|event| matches!(event, Event::Waived { .. }))), (1, 0));
}

#[test]
fn a_building_lists_who_is_inside_by_floor() {
    let mut evening = army("Garrison", "place Outpost at 24,8 facing 90 \n place Commander at 30,8");
    evening.player.drag(evening.at("Commander"), evening.at("Outpost"));
    evening.click_piece("Outpost");
    for step in ["Select Commander", "Place and height", "Floor 1", "Select Outpost"] {
        evening.player.click(step);
    }
    evening.shows("Inside, on the ground floor\nSelect Turret Gunner\nInside, on floor 1\nSelect Commander");
}

#[test]
fn a_truck_rams_a_trooper() {
    let mut evening = army("Armored Column", "place Truck at 24,8 facing 90 \n place Tank at 40,5");
    evening.click_piece("Truck");
    evening.player.click("Ram");
    evening.click_piece("Foe 2");
    evening.player.press(egui::Key::Space);
    evening.finish_with(4);
    assert!(evening.piece("Truck").at().unwrap().y > Inches(14.0));
    assert!(evening.count(|event| matches!(event, Event::Rolled { .. })) > 0, "{}", evening.player.text());
}
