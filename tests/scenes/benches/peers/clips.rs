//! Steadiness and time on the clips.

use brikscope_scenes::{ClipScore, Score};
use vision::{Source, SourceSpec};

use crate::detectors::Detector;
use crate::stage::{Stage, markers};
use crate::{heading, percent, timed};

/// Each clip, and whether it is given its lens file.
const CLIPS: [(&str, bool); 8] = [
    ("clip-moves", true),
    ("clip-bump", true),
    ("home-clip-lean", false),
    ("home-clip-flicker", false),
    ("home-clip-focus", false),
    ("home-clip-sway", false),
    ("home-clip-creep", false),
    ("home-clip-stabiliser", false),
];
/// The peers take the same time on every frame, so they are given one in this many.
const PEER_STRIDE: usize = 20;

/// What the tracker made of one clip. Times are in milliseconds.
struct Run {
    holding: ClipScore,
    false_ids: usize,
    /// The tracker's time on each frame.
    times: Vec<f64>,
    /// The mean time a frame of each peer, and of decoding.
    peer_times: Vec<f64>,
    decoding: f64,
}

/// Prints how steadily each clip's pieces are held, and then how quickly.
pub(crate) fn report(peers: &mut [Detector]) {
    let runs: Vec<(&str, Run)> = CLIPS
        .into_iter()
        .filter_map(|(name, with_lens)| Some((name, run(&Stage::open(name)?, with_lens, peers))))
        .collect();
    heading(&["Clip", "Held once shown", "Phantom moves", "Misread ids", "Jitter p95, in", "Frames until right again"]);
    for (name, Run { holding, false_ids, .. }) in &runs {
        let (held, phantoms) = (percent(holding.held_once_shown.ratio()), holding.phantom_moves);
        let (jitter, settling) = (holding.jitter.percentile(95), holding.settling.percentile(100));
        println!("| {name} | {held} | {phantoms} | {false_ids} | {jitter:.3} | {settling} |");
    }
    let names: Vec<&str> = peers.iter().map(|peer| peer.name).collect();
    let own = ["ms a frame", "brikscope track: first frame", "Later frames", "Mean of all"];
    heading(&[&own, &names[..], &["Times as fast as the fastest", "Decoding", "With that on both sides"]].concat());
    for (name, Run { times, peer_times, decoding, .. }) in &runs {
        let (ours, fastest) = (mean(times), peer_times.iter().copied().fold(f64::INFINITY, f64::min));
        print!("| {name} | {:.0} | {:.2} | {ours:.2} ", times[0], mean(&times[1..]));
        peer_times.iter().for_each(|theirs| print!("| {theirs:.1} "));
        println!("| {:.1} | {decoding:.1} | {:.1} |", fastest / ours, (fastest + decoding) / (ours + decoding));
    }
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn run(stage: &Stage, with_lens: bool, peers: &mut [Detector]) -> Run {
    let mut source = Source::open(&SourceSpec::File(stage.folder.join("clip.mp4"))).unwrap();
    let (mut tracker, mut track, mut times) = (stage.tracker(with_lens), Vec::new(), Vec::new());
    let mut peer_times = vec![Vec::new(); peers.len()];
    let ((), whole) = timed(|| {
        while let Some(frame) = source.next_frame().unwrap() {
            let (report, time) = timed(|| tracker.track(std::slice::from_ref(&frame)));
            if track.len() % PEER_STRIDE == 0 {
                for (peer, times) in peers.iter_mut().zip(&mut peer_times) {
                    times.push(timed(|| (peer.detect)(&frame)).1);
                }
            }
            times.push(time);
            track.push(markers(&report));
        }
    });
    let reading = whole - times.iter().chain(peer_times.iter().flatten()).sum::<f64>();
    Run {
        holding: ClipScore::of(&stage.truth, &track),
        false_ids: Score::of(&stage.truth, &track).false_ids.len(),
        peer_times: peer_times.iter().map(|times| mean(times)).collect(),
        decoding: (reading + ffmpeg_time(stage)) / times.len() as f64,
        times,
    }
}

/// The CPU time that ffmpeg takes to decode the clip, by its own account, in milliseconds.
fn ffmpeg_time(stage: &Stage) -> f64 {
    let mut ffmpeg = system::ffmpeg::command().unwrap();
    ffmpeg.args(["-benchmark", "-i"]).arg(stage.folder.join("clip.mp4")).args(["-f", "null", "-"]);
    let log = String::from_utf8_lossy(&ffmpeg.output().unwrap().stderr).into_owned();
    let seconds =
        |name: &str| log.split_once(name).and_then(|(_, rest)| rest.split('s').next()?.parse::<f64>().ok()).unwrap();
    1e3 * (seconds("utime=") + seconds("stime="))
}
