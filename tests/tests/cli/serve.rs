//! `brikscope serve`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::Stdio;

use brikscope_tests::footage::PICTURE;
use brikscope_tests::page::Page;
use serde_json::Value;

use crate::program::Program;

fn with_battle() -> Program {
    let program = Program::new();
    let orders =
        "side Red\nside Blue\nspawn Ann for Red at 9,9\nspawn Bob for Blue at 20,20\ninitiative dice 6 1\nstart anyway";
    fs::write(program.path("a.orders"), orders).unwrap();
    program.text(&["play", "battle", "--orders", "a.orders"]);
    program
}

#[test]
fn it_prints_its_links_as_one_line_and_serves_them_with_the_sources_picture() {
    let program = with_battle();
    let mut command = program.command(&["serve", "battle", "--listen", "127.0.0.1:0", "--source", PICTURE, "--json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let links: Value = serde_json::from_str(&line).unwrap();
    let url = links["seats"][0]["url"].as_str().unwrap();
    let mut red = Page::new(url, 1);
    let has_picture = (0..12).any(|_| red.next_view().is_ok() && !red.view["picture"].is_null());
    let statuses = [red.press("End turn"), Page::new(links["watch"].as_str().unwrap(), 0).get("")];
    child.kill().unwrap();
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();

    assert!(has_picture && statuses.into_iter().all(|answer| answer.unwrap().status == 200), "{said}");
    assert_eq!([&links["seats"][0]["side"], &links["seats"][1]["side"]], ["Red", "Blue"]);
    assert!(said.contains("firewall") && !said.contains(url.rsplit('/').next().unwrap()), "{said}");
    assert_eq!(battle::Battle::read(&program.path("battle")).unwrap().game().turn().side, Some(rules::SideId(1)));
}

#[test]
fn it_refuses_a_missing_battle_a_port_in_use_and_a_public_address() {
    let program = with_battle();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    assert!(program.refusal(&["serve", "nothing", "--listen", "127.0.0.1:0"]).contains("there is no battle"));
    assert!(program.refusal(&["serve", "battle", "--listen", &taken]).contains("a free port"));
    assert!(program.refusal(&["serve", "battle", "--listen", "203.0.113.9:0"]).contains("not on a local network"));
    assert!(!program.path("nothing").exists());
}
