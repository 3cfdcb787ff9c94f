//! The pages in a real browser.

use std::fs;
use std::path::Path;

use battle::{Author, Command};
use brikscope_tests::footage::PICTURE;
use rules::{DieSource, Event, SideId};
use selection::DisplayOptions;
use server::Guest;

use crate::browser::Browser;
use crate::host::{BLUE, Host, RED, SKIRMISH, eventually};

/// Where a spot of the table is on a phone's map, by the cloth that is drawn first.
fn spot(phone: &Browser, x: f64, y: f64) -> [f64; 2] {
    let cloth = "const it = document.querySelector('#overlay use')?.getBoundingClientRect(); \
                 return it && [it.left, it.bottom, it.width]";
    let [left, bottom, width]: [f64; 3] = serde_json::from_value(phone.wait_for(cloth, "the map")).unwrap();
    [left + x * width / 48.0, bottom - y * width / 48.0]
}

fn inch(phone: &Browser) -> f64 {
    spot(phone, 1.0, 0.0)[0] - spot(phone, 0.0, 0.0)[0]
}

fn expect_on_table(browser: &Browser, words: &str) {
    let found = "return [...document.querySelectorAll('#overlay text')].some((it) => it.textContent == arguments[0])";
    browser.wait_for(found, words);
}

#[test]
fn two_seats_play_a_turn_while_a_television_watches() {
    let host = Host::after(SKIRMISH);
    let (red, blue) = (Browser::phone(&host.url(RED)), Browser::phone(&host.url(BLUE)));
    let television = Browser::television(&host.url(Guest::Watcher));
    red.expect("Your go");
    blue.expect("Red's go");
    television.expect("Turn 1 · Red");
    assert_eq!(television.run("return document.querySelectorAll('button, input, a').length", ()), 0);
    let whole_table = inch(&television);

    // A shot, by taps on the table and on the dice.
    red.tap(spot(&red, 20.0, 14.0));
    red.expect("Tap an enemy to attack");
    expect_on_table(&red, "move 5.0 in");
    red.tap(spot(&red, 20.0, 22.0));
    red.press("Tap in dice");
    red.press("Die 6");
    television.expect("Red to roll");
    blue.expect("Red to roll");
    red.expect("for damage");
    red.press("Die 5");
    television.expect("1 kill");
    assert!(inch(&television) > 1.5 * whole_table && !host.is_alive("Bob"));
    television.expect("Blue\n2\nof 3");

    // A grenade that misses is Blue's to place.
    red.press("Gus");
    red.expect("Tap where to aim");
    red.tap(spot(&red, 30.0, 21.0));
    red.press("Tap in dice");
    red.press("Die 2");
    blue.expect("Your choice");
    red.expect("Blue to choose");
    blue.press("At the amber dot");
    eventually(|| (!blue.text().contains("Your choice")).then_some(()), || blue.text());
    host.session.send(Command::Finish).wait().unwrap();
    let battle = host.battle();
    let authors = battle.authors(battle.undoable().unwrap().id);
    assert_eq!(authors[..2], [SideId(0), SideId(1)].map(Author::Seat));

    red.press("End turn");
    blue.expect("Your go");
    television.expect("Turn 1 · Blue");
    assert!(!red.text().contains("End turn"));
    host.session.send(Command::Undo).wait().unwrap();
    red.expect("Your go");
    host.server.set_options(DisplayOptions { grid: true, ..DisplayOptions::default() });
    expect_on_table(&television, "B2");

    let outside = "return performance.getEntriesByType('resource').filter((it) => !it.name.startsWith(location.href))";
    for page in [&red, &television] {
        assert_eq!(page.run(outside, ()).as_array().map(Vec::len), Some(0));
    }
}

#[test]
fn a_seat_pinches_pans_measures_places_and_moves() {
    let host = Host::after(SKIRMISH);
    let red = Browser::phone(&host.url(RED));
    red.press("Ruler");
    red.expect("Tap one end");
    let (before, [x, y]) = (inch(&red), spot(&red, 20.0, 18.0));
    red.touch(&[[[x - 20.0, y], [x - 50.0, y]], [[x + 20.0, y], [x + 50.0, y]]]);
    red.touch(&[[[x, y], [x + 40.0, y]]]);
    assert!((inch(&red) / before - 2.5).abs() < 0.1 && (spot(&red, 20.0, 18.0)[0] - x - 40.0).abs() < 3.0);
    red.tap(spot(&red, 20.0, 14.0));
    red.tap(spot(&red, 20.0, 22.0));
    red.expect("8.0 in");
    red.press("Put the tool down");

    let ann = || host.battle().game().pieces().find(|piece| piece.name == "Ann").unwrap().at().unwrap();
    let comes_to = |x: f64, y: f64| {
        eventually(|| ((ann().x.0 - x).hypot(ann().y.0 - y) < 0.15).then_some(()), || format!("{:?}", ann()));
    };
    red.press("Ann");
    red.press("Place");
    red.expect("Tap where to put Ann");
    red.tap(spot(&red, 16.0, 15.0));
    comes_to(16.0, 15.0);
    red.expect("Take back");
    red.press("Ann");
    red.press("Move");
    red.expect("Tap where it goes");
    red.tap(spot(&red, 16.0, 18.0));
    red.expect("waypoint");
    red.press("Move");
    comes_to(16.0, 18.0);
    assert_eq!(host.count(|event| matches!(event, Event::Moved { .. })), 1);
    red.press("Take back: Ann moves");
    comes_to(16.0, 15.0);
}

#[test]
fn a_reload_keeps_the_seat_and_the_dice_that_were_tapped_in() {
    let squads = "side Red\nside Blue\nspawn Red for Red with gyro-rifle at 20,14 count=3 squad=Alpha\n\
                  spawn Bob for Blue at 20,20\nspawn Cy for Blue at 40,30\ninitiative dice 6 1\nstart anyway";
    let host = Host::after(squads);
    let red = Browser::phone(&host.url(RED));
    for name in ["Alpha", "Bob", "Tap in dice", "Die 6"] {
        red.press(name);
    }
    red.expect("2 more");
    red.reload();
    red.expect("2 more");
    red.press("Die 1");
    red.expect("1 more");
    red.press("Die 5");
    red.expect("for damage");
    red.reload();
    red.expect("Your roll");
    red.press("Roll for me");
    red.expect("Your go");
    let battle = host.battle();
    let mut throws = battle.undoable().unwrap().events.iter();
    let first = throws.find_map(|event| if let Event::Thrown { dice } = event { Some(dice) } else { None }).unwrap();
    assert_eq!(first.iter().map(|die| die.face).collect::<Vec<_>>(), [6, 1, 5]);
}

#[test]
fn when_two_seats_act_at_once_the_battle_starts_once() {
    let host = Host::after(SKIRMISH.trim_end().trim_end_matches("start anyway"));
    let phones = [RED, BLUE].map(|seat| Browser::phone(&host.url(seat)));
    // Neither hears of the other's tap before it has made its own.
    let buttons = phones.each_ref().map(|phone| {
        let start = phone.button("Start");
        phone.run("Response.prototype.json = () => new Promise(() => {})", ());
        start
    });
    std::thread::scope(|scope| {
        for (phone, start) in phones.iter().zip(buttons) {
            scope.spawn(move || phone.tap(start));
        }
    });
    let refused = || phones.iter().filter(|phone| phone.text().contains("The battle has just moved on")).count();
    assert_eq!(eventually(|| Some(refused()).filter(|&count| count > 0), || phones[0].text()), 1);
    assert_eq!((host.battle().game().turn().round, host.battle().game().turn().side), (1, Some(SideId(0))));
}

#[test]
fn a_phone_sends_a_close_up_to_its_moment_and_a_photo_of_its_dice() {
    let host = Host::after(SKIRMISH);
    let red = Browser::phone(&host.url(RED));
    red.button("Close-up");
    red.choose("close-up", Path::new(PICTURE));
    red.expect("Your close-up is in the report");
    red.button("Send a photo of the table");
    red.choose("next", Path::new(PICTURE));
    red.expect("The host has your photo");
    assert!(matches!(&host.session.new_photographs()[..], [photo] if photo.read().is_ok()));

    red.press("Ann");
    red.press("Bob");
    red.button("From a photo");
    // One die, cut from a rendered throw.
    let throw = image::open(scenes::untagged("dice").unwrap().join("00/after.jpg")).unwrap();
    let photo = host.folder.path().join("die.png");
    throw.crop_imm(110, 148, 80, 70).save(&photo).unwrap();
    red.choose("dice", &photo);
    red.expect("for damage");
    red.press("Roll for me");
    red.expect("Your go");
    assert_eq!(host.count(|event| matches!(event, Event::Thrown { dice } if (dice[0].face, dice[0].source) == (5, DieSource::Photograph))), 1);

    let report = host.folder.path().join("report");
    let request = media::Request { report: Some(report.clone()), ..media::Request::default() };
    media::export(&host.battle(), &request, &mut |_, _| std::ops::ControlFlow::Continue(())).unwrap();
    let story = fs::read_to_string(report.join("report.md")).unwrap();
    let (close_up, shot) = (story.find("A close-up").unwrap(), story.find("Gyro Rifle").unwrap());
    assert!(story.find("Turn 1").unwrap() < close_up && close_up < shot, "{story}");
}

#[test]
fn wrong_revoked_and_watchers_links_are_refused_and_names_stay_text() {
    let name = "<img src=x onerror=alert(1)>";
    let host = Host::after(&SKIRMISH.replace("spawn Ann", &format!("spawn \"{name}\"")));
    let url = host.url(RED);
    let phone = Browser::phone(&format!("{}{}", &url[..url.len() - 4], "0000"));
    phone.expect("This link is not open");

    phone.go_to(&url);
    phone.press(name);
    phone.expect("Tap an enemy");
    expect_on_table(&phone, name);
    assert_eq!(phone.run("return document.querySelectorAll('img:not(#picture)').length", ()), 0);
    host.server.revoke(RED);
    phone.expect("This link is not open");
    assert!(!phone.text().contains("Bob"));
    phone.reload();
    phone.expect("This link is not open");
    phone.go_to(&host.url(RED));
    phone.expect("Your go");

    let end_turn = String::from_utf8(host.page(RED).pressing("End turn", 1).unwrap()).unwrap();
    phone.go_to(&host.url(Guest::Watcher));
    phone.expect("Turn 1 · Red");
    let post = "const headers = { 'content-type': 'application/json' };
        return fetch(location.href + '/act', { method: 'POST', headers, body: arguments[0] }).then((it) => it.status)";
    assert_eq!(phone.run(post, end_turn), 403);
    assert_eq!(host.battle().game().turn().side, Some(SideId(0)));
}
