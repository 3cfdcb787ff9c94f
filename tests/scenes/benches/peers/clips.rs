//! Steadiness and time on the clips.

use brikscope_scenes::{ClipScore, Score};
use vision::{Source, SourceSpec};

use crate::detectors::Detector;
use crate::stage::{Stage, markers};
use crate::timed;

/// The peers take the same time on every frame, so they are given one in this many.
const PEER_STRIDE: usize = 20;

/// Prints the figures for one clip.
pub(crate) fn report(name: &str, peers: &mut [Detector]) {
    let Some(stage) = Stage::open(name) else { return };
    let mut source = Source::open(&SourceSpec::File(stage.folder.join("clip.mp4"))).unwrap();
    let (mut tracker, mut track, mut tracking) = (stage.tracker(true), Vec::new(), 0.0);
    let (mut peer_times, mut sampled) = (vec![0.0; peers.len()], 0.0);
    let ((), whole) = timed(|| {
        while let Some(frame) = source.next_frame().unwrap() {
            if track.len() % PEER_STRIDE == 0 {
                peers
                    .iter_mut()
                    .zip(&mut peer_times)
                    .for_each(|(peer, time)| *time += timed(|| (peer.detect)(&frame)).1);
                sampled += 1.0;
            }
            let (report, time) = timed(|| tracker.track(std::slice::from_ref(&frame)));
            tracking += time;
            track.push(markers(&report));
        }
    });
    let (frames, holding) = (track.len() as f64, ClipScore::of(&stage.truth, &track));
    println!(
        "\n{name}: held once shown {:.1}%, jitter p95 {:.3} in, right again within {} frames, {} false ids",
        100.0 * holding.held_once_shown.ratio(),
        holding.jitter.percentile(95),
        holding.settling.percentile(100),
        Score::of(&stage.truth, &track).false_ids.len(),
    );
    let reading = whole - tracking - peer_times.iter().sum::<f64>();
    let (ours, decoding) = (tracking / frames, (reading + ffmpeg_time(&stage)) / frames);
    println!("brikscope track takes {ours:.2} ms a frame, and decoding {decoding:.2} ms\n");
    println!("| Peer | ms a frame | brikscope's share | With decoding on both sides |\n|---|---|---|---|");
    for (peer, time) in peers.iter().zip(peer_times) {
        let theirs = time / sampled;
        println!(
            "| {} | {theirs:.1} | {:.3} | {:.2} |",
            peer.name,
            ours / theirs,
            (ours + decoding) / (theirs + decoding)
        );
    }
}

/// The CPU time that ffmpeg takes to decode the clip, by its own account, in milliseconds.
fn ffmpeg_time(stage: &Stage) -> f64 {
    let mut ffmpeg = vision::ffmpeg().unwrap();
    ffmpeg.args(["-benchmark", "-i"]).arg(stage.folder.join("clip.mp4")).args(["-f", "null", "-"]);
    let log = String::from_utf8_lossy(&ffmpeg.output().unwrap().stderr).into_owned();
    let seconds =
        |name: &str| log.split_once(name).and_then(|(_, rest)| rest.split('s').next()?.parse::<f64>().ok()).unwrap();
    1e3 * (seconds("utime=") + seconds("stime="))
}
