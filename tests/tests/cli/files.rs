//! Which files the commands replace, and which they leave alone.

use std::fs;
use std::time::Duration;

use battle::Battle;
use brikscope_tests::boards::photograph;
use brikscope_tests::footage::convert;
use calibration::Lens;

use crate::program::Program;
use crate::sources::{PLAY, staged};
use crate::staging::entries;

const RECORD: [&str; 4] = ["--source", "game.mp4", "--record", "out.mp4"];

/// A battle that is ready to be played from `game.mp4`, four seconds of the table at rest.
fn filmed() -> Program {
    let program = staged("");
    convert("-loop 1 -framerate 5 -t 4", program.path("frame.bmp"), "-pix_fmt yuv420p", &program.path("game.mp4"))
        .unwrap();
    program
}

fn told(orders: &str) -> Program {
    let program = Program::new();
    fs::write(program.path("a.orders"), orders).unwrap();
    program.text(&PLAY[..4]);
    program
}

/// The warnings of a run that must succeed.
fn warnings(command: &mut std::process::Command) -> String {
    let output = command.output().unwrap();
    let warnings = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{warnings}");
    warnings
}

fn read(program: &Program, name: &str) -> Vec<u8> {
    fs::read(program.path(name)).unwrap()
}

fn takes(program: &Program) -> Vec<String> {
    let battle = Battle::read(&program.path("fight")).unwrap();
    battle.camera_records().iter().filter_map(|(_, take)| take.file().map(str::to_owned)).collect()
}

#[test]
fn a_named_output_replaces_only_its_own_unchanged_file() {
    let program = told("say One\n");
    for (command, name) in [
        ("print --ids 10 --no-guide --out", "out/a.pdf"),
        ("export fight --map", "out/a.png"),
        ("export fight --event 1 --clip", "out/a.gif"),
    ] {
        let run = |name| command.split(' ').chain([name]).collect::<Vec<_>>();
        program.text(&run(name));
        let moved = name.replace("out/", "");
        fs::rename(program.path(name), program.path(&moved)).unwrap();
        warnings(program.command(&run(&moved)).env("BRIKSCOPE_HOME", program.path("another home")));

        let edited = [read(&program, &moved), b"\n".to_vec()].concat();
        fs::write(program.path(name), &edited).unwrap();
        assert!(program.refusal(&run(name)).contains("is left as it is"));
        assert_eq!(read(&program, name), edited);
    }
    assert_eq!(entries(&program.path("out")).len(), 3);
    assert!(program.refusal(&["print", "--out", "fight/battle.jsonl"]).contains(".pdf"));
}

#[test]
fn no_source_is_replaced_even_one_that_brikscope_made() {
    let program = filmed();
    let game = read(&program, "game.mp4");
    program.refusal(&[&PLAY[..], &["--source", "game.mp4", "--record", "./game.mp4"]].concat());
    assert!(!program.path("fight").exists());
    program.text(&[&PLAY[..], &RECORD].concat());
    program.refusal(&["export", "fight", "--video", "game.mp4"]);
    assert_eq!(read(&program, "game.mp4"), game);
    program.text(&["export", "fight", "--video", "out.mp4"]);

    let own = read(&program, "out.mp4");
    fs::write(program.path("a.orders"), "").unwrap();
    let again = ["play", "again", "--orders", "a.orders", "--table", "table.toml", "--source", "out.mp4"];
    assert!(program.refusal(&[&again[..], &["--record", "out.mp4"]].concat()).contains("source"));
    program.command(&again).output().unwrap();
    assert!(program.refusal(&["export", "again", "--video", "out.mp4"]).contains("source"));
    assert_eq!(read(&program, "out.mp4"), own);
}

#[test]
fn edits_to_a_report_and_the_users_pictures_survive_the_next_export() {
    let (program, export) = (told("say One\n"), ["export", "fight", "--report", "report"]);
    program.text(&export);
    let mine = ["report/report.md", "report/report.bbcode.txt", "report/pictures/099-close-up.jpg"];
    mine.into_iter().for_each(|name| fs::write(program.path(name), "mine").unwrap());
    for _ in 0..2 {
        assert!(warnings(&mut program.command(&export)).contains("as report-2.md"));
    }
    assert!(mine.into_iter().all(|name| read(&program, name) == b"mine"));
    assert!(String::from_utf8(read(&program, "report/report-2.md")).unwrap().contains("One"));
    assert!(!program.path("report/report-3.md").exists() && !program.path("report/report-2.html").exists());
}

#[test]
fn calibrating_again_keeps_the_earlier_lens_and_other_yaml_is_refused() {
    let (program, board) = (Program::new(), "chessboard:6x5:25.4");
    (0..6).for_each(|view| program.save(&format!("views/{view}.bmp"), &photograph(board.parse().unwrap(), view)));
    let calibrate = |out| ["calibrate", "views", "--board", board, "--out", out];
    fs::write(program.path("notes.yml"), "armies: 3\n").unwrap();
    program.refusal(&calibrate("notes.yml"));
    program.text(&calibrate("lens.yml"));
    let first = Lens::read(&program.path("lens.yml")).unwrap();
    fs::write(program.path("theirs.yml"), first.to_yaml()).unwrap();
    program.refusal(&calibrate("theirs.yml"));

    fs::remove_file(program.path("views/5.bmp")).unwrap();
    program.text(&calibrate("lens.yml"));
    assert_eq!(Lens::read(&program.path("lens-old.yml")).unwrap(), first);
    assert_ne!(Lens::read(&program.path("lens.yml")).unwrap(), first);
}

#[test]
fn footage_and_stills_that_were_moved_away_keep_their_names() {
    let program = filmed();
    program.text(&[&PLAY[..], &RECORD].concat());
    let first = takes(&program);
    assert_eq!(first, ["footage/0001.mp4", "stills/0001.jpg"]);
    for folder in ["footage", "stills"] {
        fs::rename(program.path("fight").join(folder), program.path(folder)).unwrap();
    }
    fs::write(program.path("a.orders"), "say Later\n").unwrap();
    let warnings = warnings(&mut program.command(&[&PLAY[..], &RECORD].concat()));
    assert_eq!(takes(&program)[2..], ["footage/0002.mp4", "stills/0002.jpg"]);
    assert!(first.iter().all(|name| warnings.contains(name)), "{warnings}");
}

#[test]
fn setting_up_takes_no_time_in_the_video() {
    let spawns: String = (0..37).map(|number| format!("spawn Trooper{number} for Red at {number},5\n")).collect();
    let program = told(&format!("rules freeplay\nside Red\nside Blue\n{spawns}start anyway\n"));
    let begins = program.json(&["export", "fight", "--list"]).remove(0);
    assert!(begins["turn"] == 1 && begins["time_s"].as_f64().unwrap() < 3.0, "{begins}");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Stdio;

    use super::*;

    /// A limit on the size of files stands in for a full disk.
    #[test]
    fn a_full_disk_leaves_the_earlier_file_whole_and_exits_with_1() {
        let program = told("say One\n");
        for command in ["print --out out/a.pdf", "export fight --map out/a.png", "export fight --report out"] {
            let arguments: Vec<&str> = command.split(' ').collect();
            program.text(&arguments);
            let contents =
                || entries(&program.path("out")).into_iter().map(|path| fs::read(path).ok()).collect::<Vec<_>>();
            let before = contents();
            let output = program.shell("trap '' XFSZ; ulimit -f 4", &arguments).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.code() == Some(1) && message.contains("the disk is full"), "{message}");
            assert!(contents() == before, "{command}");
        }
    }

    #[test]
    fn the_draft_of_a_killed_export_is_cleared_by_the_next() {
        let program = told(&"say Something happens\n".repeat(100));
        fs::create_dir(program.path("out")).unwrap();
        let mut export = program.command(&["export", "fight", "--video", "out/a.mp4"]);
        let mut child = export.stderr(Stdio::null()).spawn().unwrap();
        while entries(&program.path("out")).is_empty() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(entries(&program.path("out"))[0].is_dir());
        program.text(&["export", "fight", "--map", "out/a.png"]);
        assert_eq!(entries(&program.path("out")), [program.path("out/a.png")]);
    }

    #[test]
    fn nothing_is_recorded_through_a_link() {
        for folder in ["footage", "stills"] {
            let program = filmed();
            ["fight", "outside"].into_iter().for_each(|name| fs::create_dir(program.path(name)).unwrap());
            symlink("../outside", program.path("fight").join(folder)).unwrap();
            assert!(program.refusal(&[&PLAY[..], &RECORD].concat()).contains("is a link"));
            assert!(entries(&program.path("outside")).is_empty());
        }
    }

    #[test]
    fn a_killed_recorder_is_named_and_what_it_recorded_becomes_the_video() {
        let program = filmed();
        // It passes on a few frames for the first footage, and then dies.
        let ffmpeg = "#!/bin/sh\ncase \"$*\" in *pipe:0*footage/0001.mp4)\n\
                      head -c 3000000 | ffmpeg \"$@\"; kill -9 $$;;\nesac\nexec ffmpeg \"$@\"\n";
        battle::files::create(&program.path("mortal.sh"), ffmpeg.as_bytes()).unwrap();
        fs::set_permissions(program.path("mortal.sh"), fs::Permissions::from_mode(0o755)).unwrap();
        let mut play = program.command(&[&PLAY[..], &RECORD].concat());
        let output = play.env("BRIKSCOPE_FFMPEG", program.path("mortal.sh")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains("ffmpeg was stopped"), "{message}");
        assert!(media::footage_length(&program.path("out.mp4")).unwrap() > Duration::ZERO);
    }
}
