//! Inviting phones, and the watcher's window.

use brikscope_tests::page::Page;
use egui::{Key, OutputCommand};
use rules::SideId;

use super::firing_line;
use crate::evening::Evening;

/// The link that a button copies, by way of the loopback.
fn link(evening: &mut Evening, name: &str) -> String {
    let window = &mut evening.player;
    window.find(&format!("Copy the link for {name}")).click();
    let copied = (0..10).find_map(|_| {
        window.window.step();
        window.window.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    });
    window.settle();
    format!("http://127.0.0.1:{}", copied.unwrap().rsplit(':').next().unwrap())
}

#[test]
fn the_host_invites_sees_who_did_what_undoes_it_revokes_and_stops() {
    let mut evening = firing_line();
    assert!(!evening.player.sees("Sharing"));
    evening.player.click("Invite");
    for words in ["QR code for Red", "QR code for Blue", "QR code for Watchers", "Nobody yet"] {
        evening.shows(words);
    }
    evening.player.click("If a phone cannot connect");
    for words in ["same Wi-Fi", "guest", "firewall"] {
        evening.player.expect(words);
    }
    let mut red = Page::new(&link(&mut evening, "Red"), 1);
    red.next_view().unwrap();
    evening.player.expect("Connected");
    assert_eq!(red.press("End turn").unwrap().status, 200);
    evening.player.expect("[Red's phone]");
    evening.player.press(Key::U);
    assert_eq!(evening.battle().game().turn().side, Some(SideId(0)));

    evening.player.click("Invite");
    evening.player.click("Revoke the link for Red");
    assert_eq!(red.get("").unwrap().status, 404);
    let again = Page::new(&link(&mut evening, "Red"), 1);
    assert_eq!(again.get("").unwrap().status, 200);
    evening.player.click("Stop sharing");
    assert!(again.get("").is_err() && !evening.player.sees("QR code"));

    evening.player.click("Invite");
    let watcher = Page::new(&link(&mut evening, "Watchers"), 0);
    assert_eq!(watcher.get("").unwrap().status, 200);
    evening.player.click("Menu");
    evening.player.click("Home");
    assert!(watcher.get("").is_err(), "the port closes with the battle");
}

#[test]
fn the_watchers_window_has_the_score_each_result_and_the_grid_while_the_host_keeps_the_tools() {
    let mut evening = firing_line();
    for name in ["Red 1", "Red 1", "Blue 5"] {
        evening.click_piece(name);
    }
    let count = |evening: &Evening, words: &str| evening.painted().iter().filter(|it| it.contains(words)).count();
    evening.player.press(Key::F);
    assert_eq!((count(&evening, "Turn 1 · Red"), count(&evening, "of 5")), (2, 2));
    evening.shows("Ruler");
    evening.roll("6");
    evening.player.expect("Red to roll");
    evening.roll("6");
    evening.player.expect("1 killRed 1 shoots Blue 5");
    evening.player.press(Key::X);
    assert!(count(&evening, "B2") >= 1, "{:?}", evening.painted());
    evening.player.press(Key::F);
    assert_eq!(count(&evening, "Turn 1 · Red"), 1);
}
