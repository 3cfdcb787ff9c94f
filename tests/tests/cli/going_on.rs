//! What a rig keeps when its battle goes on with another source or table.

use std::fs;

use battle::{Battle, Command, Rig, RigCamera};
use calibration::{Camera, MarkerRange, PictureSize, Table};
use tabletop::{Degrees, Millimetres};

use crate::program::Program;
use crate::sources::{DUEL, PLAY, ann_at, ann_is_at, staged};

const GO_ON: [&str; 5] = ["play", "fight", "--orders", "next.orders", "--source"];

fn rig(program: &Program) -> Rig {
    Battle::read(&program.path("fight")).unwrap().rig().unwrap().clone()
}

/// A battle that has seen `frame.bmp` through its lens, and whose rig has then had this `change`.
fn begun(change: impl FnOnce(&mut Rig)) -> Program {
    let program = staged("");
    program.text(&[&PLAY[..], &["--source", "frame.bmp", "--lens", "lens.yml"]].concat());
    fs::write(program.path("next.orders"), "wait 1\n").unwrap();
    let mut changed = rig(&program);
    change(&mut changed);
    Battle::open(&program.path("fight")).unwrap().run(Command::SetRig(changed)).unwrap();
    program
}

#[test]
fn a_table_line_does_not_replace_a_table_file_of_another_size() {
    let (program, standard) = (staged(""), ann_at(5.0).table);
    let markers = standard.markers().iter().map(|&range| MarkerRange { size: Millimetres(19.2), ..range }).collect();
    let table = Table::new(standard.family(), standard.size(), standard.anchors().to_vec(), markers).unwrap();
    fs::write(program.path("table.toml"), table.to_toml()).unwrap();
    fs::write(program.path("a.orders"), DUEL.replace("side Red", "table 30.5 x 20\nside Red")).unwrap();
    let message = program.refusal(&[&PLAY[..], &["--source", "frame.bmp"]].concat());
    assert!(message.contains("30.5") && message.contains("30.0"), "{message}");
    assert_eq!(rig(&program).table, table);
}

#[test]
fn the_next_photograph_keeps_the_lens_the_mirroring_and_the_clicked_corners() {
    let program = begun(|rig| {
        rig.cameras[0].mirrored = true;
        rig.cameras[0].fixed = Some(ann_at(5.0).camera);
    });
    let (before, mut next) = (rig(&program).cameras.remove(0), ann_at(9.0));
    next.anchors.clear();
    program.save("next.bmp", &next.render().mirrored());
    program.text(&[&GO_ON[..], &["next.bmp"]].concat());
    let after = rig(&program).cameras.remove(0);
    assert_eq!(RigCamera { source: before.source.clone(), key: before.key, ..after }, before);
    assert!(before.lens.is_some() && ann_is_at(&program, 9.0));
}

#[test]
fn another_camera_does_not_inherit_the_lens() {
    let (program, mut scene) = (begun(|_| ()), ann_at(9.0));
    scene.camera = Camera::framing(scene.table.size(), PictureSize::new(1024, 768), Degrees(15.0));
    program.save("other.bmp", &scene.render());
    let output = program.command(&[&GO_ON[..], &["other.bmp"]].concat()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("without that one's lens file"));
    assert!(rig(&program).cameras[0].lens.is_none() && ann_is_at(&program, 9.0));

    let program = begun(|_| ());
    program.save("next.bmp", &ann_at(9.0).render());
    program.text(&[&GO_ON[..], &["next.bmp", "--new-cameras"]].concat());
    assert!(rig(&program).cameras[0].lens.is_none());
}

#[cfg(target_os = "linux")]
#[test]
fn a_webcam_keeps_its_lens_whether_it_is_given_by_number_or_by_name() {
    let (program, webcams) = (staged(""), brikscope_tests::webcam::Webcams::build());
    let _webcam = webcams.serve(0, &ann_at(5.0).render().rgba());
    fs::write(program.path("next.orders"), "wait 1\n").unwrap();
    let run = |arguments: &[&str]| {
        let output = webcams.attach(&mut program.command(arguments)).output().unwrap();
        assert_eq!((output.status.success(), &*String::from_utf8_lossy(&output.stderr)), (true, ""));
        output.stdout
    };
    let listed: serde_json::Value = serde_json::from_slice(&run(&["cameras", "--json"])).unwrap();
    let name = format!("camera:{}", listed[0]["id"].as_str().unwrap());
    run(&[&PLAY[..], &["--source", &name, "--lens", "lens.yml"]].concat());
    run(&[&GO_ON[..], &["camera:0"]].concat());
    assert!(rig(&program).cameras[0].lens.is_some());
}

#[test]
fn a_further_camera_is_neither_dropped_nor_believed_when_its_picture_is_old() {
    let program = begun(|rig| rig.cameras.push(rig.cameras[0].clone()));
    program.save("next.bmp", &ann_at(9.0).render());
    assert!(program.refusal(&[&GO_ON[..], &["next.bmp"]].concat()).contains("camera 2"));
    program.text(&[&GO_ON[..], &["next.bmp", "--source", "next.bmp"]].concat());
    assert!(rig(&program).cameras[1].lens.is_some() && ann_is_at(&program, 9.0));
}

#[test]
fn a_further_camera_that_was_set_up_elsewhere_is_not_opened() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!("http://{}/video", listener.local_addr().unwrap());
    // A key of this computer's does not vouch for another name.
    let program = begun(|rig| rig.cameras.push(RigCamera { source, ..rig.cameras[0].clone() }));
    assert!(program.refusal(&[&GO_ON[..], &["frame.bmp"]].concat()).contains("was not set up on this computer"));
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}
