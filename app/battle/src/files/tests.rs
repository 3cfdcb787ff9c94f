use tempfile::TempDir;

use super::*;

const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// The outline of a file in each format that takes a seal.
fn samples(filling: &str) -> [Vec<u8>; 5] {
    let filling = filling.as_bytes();
    [
        [b"\0\0\0\x08ftyp", filling].concat(),
        [b"GIF89a", filling, b";"].concat(),
        [b"\x89PNG\r\n\x1a\n", filling, PNG_END].concat(),
        [b"%PDF-1.7\n", filling, b"\nstartxref\n9\n%%EOF"].concat(),
        [b"%YAML:1.0\n", filling, b"\n"].concat(),
    ]
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn publish(folder: &Path, files: &[(&str, &str)]) -> Vec<Written> {
    let mut set = OutputSet::begin(folder).unwrap();
    files.iter().for_each(|(name, text)| drop(set.write(name, text.as_bytes()).unwrap()));
    set.publish().unwrap()
}

#[test]
fn an_unchanged_output_is_replaced_wherever_it_has_been_moved() {
    for (first, second) in samples(&"long ".repeat(30_000)).into_iter().zip(samples("short")) {
        let folder = TempDir::new().unwrap();
        let moved = folder.path().join("moved");
        fs::rename(write(&folder.path().join("made"), &first).unwrap().path, &moved).unwrap();
        for _ in 0..2 {
            assert_eq!(check(&moved), Ok(()));
            assert_eq!(write(&moved, &second).unwrap(), Written { path: moved.clone(), spared: None, is_held: false });
        }
        assert!(fs::read(&moved).unwrap().len() < 200);
        assert_eq!(names(folder.path()), ["moved"]);
    }
}

#[test]
fn an_output_with_any_byte_changed_added_or_cut_is_the_users() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("out");
    for sample in samples(&"words ".repeat(50)) {
        discard(&path).unwrap();
        let sealed = fs::read(write(&path, &sample).unwrap().path).unwrap();
        let flipped = (0..sealed.len()).map(|at| [&sealed[..at], &[sealed[at] ^ 1], &sealed[at + 1..]].concat());
        for edited in flipped.chain([[&sealed[..], b"\n"].concat(), sealed[..sealed.len() - 1].to_vec(), sample]) {
            fs::write(&path, edited).unwrap();
            assert_eq!(check(&path), Err(Error::NotOurs(path.clone())));
        }
    }
}

#[test]
fn an_output_goes_beside_a_file_that_appears_meanwhile_and_keeps_that_name() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("tags.pdf");
    let output = Output::begin(&path).unwrap();
    fs::write(output.path(), &samples("one")[3]).unwrap();
    fs::write(&path, "mine").unwrap();
    assert!(output.publish().unwrap().note().unwrap().ends_with("as tags-2.pdf."));
    write(&path, &samples("two")[3]).unwrap();
    assert_eq!(names(folder.path()), ["tags-2.pdf", "tags.pdf"]);
    assert_eq!(fs::read(path).unwrap(), b"mine");
}

/// Opens a file as a video player does: others may read it, but not replace it.
#[cfg(windows)]
fn hold(path: &Path) -> fs::File {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap()
}

#[test]
#[cfg(windows)]
fn an_output_goes_beside_those_that_another_program_has_open() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("battle.mp4");
    let _first = hold(&write(&path, &samples("one")[0]).unwrap().path);
    let _second = hold(&write(&path, &samples("two")[0]).unwrap().path);
    let note = write(&path, &samples("three")[0]).unwrap().note().unwrap();
    assert!(note.contains("another program has it open") && note.ends_with("as battle-3.mp4."), "{note}");
    assert_eq!(names(folder.path()), ["battle-2.mp4", "battle-3.mp4", "battle.mp4"]);
}

#[test]
#[cfg(windows)]
fn an_update_outwaits_a_brief_reader_and_names_a_lasting_one() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("settings.json");
    create(&path, b"one").unwrap();
    let reader = hold(&path);
    assert!(matches!(update(&path, b"one", b"two"), Err(Error::Held(_))));
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        drop(reader);
    });
    update(&path, b"one", b"two").unwrap();
    assert_eq!(fs::read(path).unwrap(), b"two");
}

#[test]
fn a_file_is_created_only_once_and_updated_only_from_what_it_holds() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("deep/settings.json");
    create(&path, b"one").unwrap();
    assert_eq!(create(&path, b"two"), Err(Error::Exists(path.clone())));
    update(&path, b"one", b"two").unwrap();
    assert_eq!(update(&path, b"one", b"three"), Err(Error::Changed(path.clone())));
    assert_eq!(fs::read(path).unwrap(), b"two");
}

#[test]
fn only_abandoned_drafts_are_cleared() {
    let folder = TempDir::new().unwrap();
    for file in [".brikscope-killed/0", ".brikscope-killed/lock", ".brikscope-backup/notes.txt"] {
        fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
        fs::write(folder.path().join(file), "bytes").unwrap();
    }
    let running = Output::begin(&folder.path().join("slow.pdf")).unwrap();
    fs::write(running.path(), "half").unwrap();
    create(&folder.path().join("quick"), b"").unwrap();
    running.publish().unwrap();
    assert_eq!(names(folder.path()), [".brikscope-backup", "quick", "slow.pdf"]);
}

#[test]
fn a_set_replaces_and_removes_only_its_own_unchanged_files() {
    let scratch = TempDir::new().unwrap();
    let folder = scratch.path().join("moved");
    publish(&scratch.path().join("made"), &[("a.md", "1"), ("p/1.jpg", "1"), ("p/2.jpg", "1"), ("p/3.jpg", "1")]);
    fs::rename(scratch.path().join("made"), &folder).unwrap();
    fs::write(folder.join("p/3.jpg"), "retouched").unwrap();
    fs::write(folder.join("p/4.jpg"), "mine").unwrap();
    publish(&folder, &[("a.md", "2"), ("p/1.jpg", "2")]);
    assert_eq!(names(&folder.join("p")), ["1.jpg", "3.jpg", "4.jpg"]);

    fs::write(folder.join("a.md"), "my story").unwrap();
    for text in ["3", "4"] {
        assert_eq!(publish(&folder, &[("a.md", text)])[0].spared, Some(folder.join("a.md")));
    }
    assert_eq!(names(&folder), [".brikscope.json", "a-2.md", "a.md", "p"]);
    assert_eq!(fs::read(folder.join("a.md")).unwrap(), b"my story");
    assert_eq!(fs::read(OutputSet::find(&folder, "a.md").unwrap()).unwrap(), b"4");
    assert!(folder.join("p/1.jpg").exists(), "the edited story still shows it");
    assert_eq!(OutputSet::find(&folder, "p/1.jpg"), None);
}

#[test]
fn a_list_cannot_claim_a_file_outside_its_folder() {
    let scratch = TempDir::new().unwrap();
    let (folder, notes) = (scratch.path().join("report"), scratch.path().join("notes.txt"));
    create(&notes, b"mine").unwrap();
    let list = serde_json::json!({ "files": { "../notes.txt": [crc32fast::hash(b"mine")] }, "latest": {} });
    create(&folder.join(".brikscope.json"), list.to_string().as_bytes()).unwrap();
    publish(&folder, &[]);
    assert!(notes.exists());
}

#[test]
fn a_name_that_climbs_out_is_refused() {
    let folder = TempDir::new().unwrap();
    let absolute = folder.path().join("a.jpg");
    for name in ["", "..", "../a.jpg", "stills/../../a.jpg", absolute.to_str().unwrap()] {
        assert_eq!(inside(folder.path(), name), Err(Error::Outside(name.to_owned())));
    }
    assert_eq!(inside(folder.path(), "stills/a.jpg"), Ok(folder.path().join("stills/a.jpg")));
}

#[test]
#[cfg(unix)]
fn links_and_pipes_are_neither_followed_nor_replaced() {
    use std::os::unix::fs::symlink;

    let scratch = TempDir::new().unwrap();
    let [battle, alias, outside] = ["battle", "alias", "outside"].map(|name| scratch.path().join(name));
    fs::create_dir(&battle).unwrap();
    symlink(&battle, &alias).unwrap();
    symlink(scratch.path(), battle.join("exports")).unwrap();
    symlink(&outside, battle.join("dangling")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(battle.join("pipe")).status().unwrap().success());

    assert!(inside(&alias, "stills/a.jpg").is_ok());
    assert_eq!(inside(&battle, "exports/a.jpg"), Err(Error::Link(battle.join("exports"))));
    assert_eq!(inside(&battle, "dangling"), Err(Error::Link(battle.join("dangling"))));
    assert_eq!(inside(&battle, "pipe"), Err(Error::Special(battle.join("pipe"))));
    assert!(inside_if_within(&battle, &alias.join("exports/report")).is_err());
    assert!(inside_if_within(&battle, &battle.join("../outside")).is_ok());
    for name in ["dangling", "pipe"] {
        assert!(check(&battle.join(name)).is_err() && create(&battle.join(name), b"new").is_err());
    }
    assert!(!outside.exists());
}
