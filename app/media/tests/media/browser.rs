//! The page and the videos, as headless Chromium shows them. `scripts/test` installs it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use brikscope_media::Request;
use serde_json::Value;

use crate::skirmish::{HOSTILE, SPOTS, Skirmish, camera};
use crate::watch::is_shot_line;

/// Loads the report in a frame, plays and seeks each video, and logs what it finds.
const CHECKER: &str = r#"<!doctype html><meta charset="utf-8"><iframe src="report/report.html"></iframe><script>
const once = (target, name) => new Promise((done, fail) => { target.addEventListener(name, done); target.onerror = fail; });
async function look(file) {
  const video = Object.assign(document.createElement("video"), { src: file, muted: true });
  await once(video, "loadeddata");
  video.currentTime = 2.5;
  await once(video, "seeked");
  const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
  // The frame can be drawn only some time after the seek has ended.
  while (!canvas.getImageData(X, Y, 1, 1).data[3]) {
    await new Promise(done => setTimeout(done, 20));
    canvas.drawImage(video, 0, 0);
  }
  video.currentTime = video.duration - 0.3;
  await video.play();
  await once(video, "ended");
  return { length: video.duration, pixel: [...canvas.getImageData(X, Y, 1, 1).data] };
}
const say = found => { console.log("FOUND " + encodeURIComponent(JSON.stringify(found)) + " END"); };
setTimeout(() => say("timed out"), 120000);
onload = async () => {
  const page = frames[0].document, pictures = [...page.images];
  say(await (async () => ({
    heading: page.querySelector("h1").textContent, scripts: page.scripts.length, pictures: pictures.length,
    broken: pictures.filter(picture => !picture.naturalWidth || !picture.src.startsWith("data:")).length,
    videos: [await look("battle.mp4"), await look("best.mp4"), await look("battle/footage/0.mp4")],
  }))().catch(error => "failed: " + (error.target?.error?.message ?? error)));
};</script>"#;

fn findings(skirmish: &Skirmish) -> Value {
    let flags = "--headless --no-sandbox --disable-gpu --no-first-run --no-zygote --allow-file-access-from-files \
                 --disable-background-networking --disable-component-update --enable-logging=stderr";
    let start = |name: &str| {
        let mut command = Command::new(name);
        command.args(flags.split(' ')).arg(format!("--user-data-dir={}", skirmish.path("profile").display()));
        command.arg(skirmish.path("check.html")).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()
    };
    let mut browser = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(start)
        .ok_or("Chromium is not on the PATH")
        .unwrap();
    let mut log = BufReader::new(browser.stderr.take().unwrap()).lines().map_while(Result::ok);
    let found = log.find_map(|line| Some(line.split_once("FOUND ")?.1.split_once(" END")?.0.to_owned()));
    browser.kill().unwrap();
    browser.wait().unwrap();
    let found = found.unwrap();
    let mut parts = found.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    parts.for_each(|part| {
        bytes.extend([u8::from_str_radix(&part[..2], 16).unwrap()].into_iter().chain(part[2..].bytes()))
    });
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Chromium on the PATH")]
fn chromium_shows_the_page_as_text_and_plays_and_seeks_the_videos() {
    let mut skirmish = Skirmish::new();
    skirmish.rename_with_malice();
    skirmish.film_for(0.0, 4);
    skirmish.shoot(1.5, true);
    let [video, highlights, report] = ["battle.mp4", "best.mp4", "report"].map(|name| Some(skirmish.path(name)));
    skirmish.export(&Request { video, highlights, report, ..Request::default() });
    let pixel = camera().project(SPOTS[0].towards(SPOTS[1], 0.62)).unwrap();
    fs::write(skirmish.path("check.html"), CHECKER.replace("X, Y", &format!("{:.0}, {:.0}", pixel.x, pixel.y)))
        .unwrap();
    let found = findings(&skirmish);
    assert_eq!(found["heading"], HOSTILE.concat().replace('\n', " "), "{found}");
    assert_eq!([&found["scripts"], &found["broken"], &found["pictures"]], [0, 0, 8]);
    let lengths = [0, 1, 2].map(|index| found["videos"][index]["length"].as_f64().unwrap());
    assert!((lengths[0] - 4.0).abs() <= 0.2 && lengths[1] > 10.0 && (lengths[2] - 4.0).abs() <= 0.2, "{lengths:?}");
    assert!(is_shot_line(serde_json::from_value(found["videos"][0]["pixel"].clone()).unwrap()), "{found}");
}
