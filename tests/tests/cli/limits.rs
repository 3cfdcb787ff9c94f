//! Input beyond the stated limits is refused by name, under a cap on memory and on CPU time.

use std::fs::{self, File};

use battle::LOG_FILE;
use brikscope_tests::footage::PICTURE;
use calibration::Table;
use tabletop::TableSize;

use crate::program::{Program, refusal};

/// 300 MB of data and 20 seconds.
const CAPS: &str = "ulimit -d 300000; ulimit -t 20";

#[track_caller]
fn assert_refused(program: &Program, arguments: &[&str], cause: &str) {
    let message = refusal(&mut program.shell(CAPS, &[arguments, &["--threads", "1"]].concat()));
    assert!(message.contains(cause), "{arguments:?}: {message}");
}

fn sparse(program: &Program, name: &str, bytes: u64) {
    File::create(program.path(name)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn pictures() {
    let program = Program::new();
    let mut jpeg = fs::read(PICTURE).unwrap();
    let size = jpeg.windows(4).position(|bytes| bytes == [0x04, 0x38, 0x07, 0x80]).expect("1080 by 1920");
    for side in [15_000_u16, 60_000] {
        jpeg[size..size + 4].copy_from_slice(&[side.to_be_bytes(), side.to_be_bytes()].concat());
        fs::write(program.path("vast.jpg"), &jpeg).unwrap();
        assert_refused(&program, &["detect", "vast.jpg"], "120 megapixels");
    }
    sparse(&program, "heavy.png", 2 << 30);
    assert_refused(&program, &["detect", "heavy.png"], "500 MB");
}

#[test]
fn files_that_are_vast_or_never_end() {
    let program = Program::new();
    assert_refused(&program, &["army", "/dev/zero"], "8 MB");
    assert_refused(&program, &["play", "fight", "--orders", "/dev/zero"], "8 MB");
    assert_refused(&program, &["track", PICTURE, "--table", "/dev/zero"], "8 MB");
    fs::create_dir(program.path("fight")).unwrap();
    sparse(&program, &format!("fight/{LOG_FILE}"), 2 << 30);
    assert_refused(&program, &["export", "fight", "--list"], "512 MB");
}

#[test]
fn pieces_dice_and_sides() {
    let program = Program::new();
    fs::write(program.path("horde.toml"), "rules = 'tome'\n[[units]]\nunit = 'spaceman'\ncount = 1000000000").unwrap();
    assert_refused(&program, &["army", "horde.toml"], "5000");
    let odds = ["odds", "--rules", "tome", "--target", "spaceman", "--distance", "0", "--blast"];
    assert_refused(&program, &[&odds[..], &["1000000d10"]].concat(), "200 dice");
    assert_refused(&program, &[&odds[..], &["200d1000"]].concat(), "too many dice");
    for (orders, cause) in [
        ("spawn Ann count=1000000000", "to 100"),
        ("roll 201d6", "200 dice"),
        ("table 5000 x 36", "1200"),
        ("side A\nside B\nside C\nside D\nside E\nside F\nside G", "6 sides"),
    ] {
        fs::write(program.path("a.orders"), orders).unwrap();
        assert_refused(&program, &["play", "fight", "--orders", "a.orders"], cause);
    }
}

#[test]
fn names_and_other_typed_text() {
    let (program, long) = (Program::new(), |length| "x".repeat(length));
    for (entry, cause) in [
        (format!("unit = 'figure'\nname = '{}'", long(110_000)), "shorten it"),
        (format!("unit = 'figure'\nsquad = '{}'", long(501)), "500 at most"),
        (format!("unit = '{}'", long(2_000_000)), "10000 at most"),
        (format!("unit = 'figure'\n{} = 1", long(2_000_000)), "there is no key"),
        (format!("unit = 'figure'\nnote = '{}'", long(9000)), "16 MB"),
        (format!("unit = 'figure'\nitems = [{}]", "'weapon',".repeat(2000)), "20 kB"),
    ] {
        fs::write(program.path("a.toml"), format!("rules = 'freeplay'\n[[units]]\ncount = 5000\n{entry}")).unwrap();
        fs::write(program.path("a.orders"), "rules freeplay\nside Red army a.toml").unwrap();
        assert_refused(&program, &["army", "a.toml"], cause);
        assert_refused(&program, &["play", "fight", "--orders", "a.orders"], cause);
    }
    for line in ["spawn NAME", "side NAME", "title NAME", "terrain wall NAME from 1,1 to 2,2"] {
        fs::write(program.path("a.orders"), line.replace("NAME", &long(501))).unwrap();
        assert_refused(&program, &["play", "fight", "--orders", "a.orders"], "500 at most");
    }
}

#[test]
fn tables_and_distances() {
    let (program, table) = (Program::new(), Table::standard(TableSize::default()).to_toml());
    for (width, cause) in [("1e9", "1200"), ("nan", "NaN"), ("-48", "-48")] {
        fs::write(program.path("table.toml"), table.replacen("48.0", width, 1)).unwrap();
        assert_refused(&program, &["track", PICTURE, "--table", "table.toml"], cause);
    }
    for distance in ["NaN", "-1", "inf"] {
        let odds = ["odds", "--rules", "tome", "--target", "spaceman", "--blast", "2d10", "--distance", distance];
        assert_refused(&program, &odds, "distance");
    }
}
