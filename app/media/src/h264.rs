//! Which of this computer's ffmpeg's encoders writes H.264, and with what settings.

use std::process::Stdio;

use calibration::PictureSize;
use system::ffmpeg;

use crate::Error;

const X264: &str = "libx264";
/// The others, best first: Cisco's, each system's own, and those of graphics cards.
const OTHERS: [&str; 7] =
    ["libopenh264", "h264_videotoolbox", "h264_mf", "h264_nvenc", "h264_qsv", "h264_amf", "h264_v4l2m2m"];
/// Says that the colours are BT.601 in the video range; browsers assume otherwise. ffmpeg 9 takes two of those only
/// from the frames.
const COLOURS: &str = "-vf setparams=colorspace=smpte170m:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
/// The most frames a second in any video.
const RATE: usize = 30;

/// What a video is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// It is written during play, so it must cost little time.
    Footage,
    /// It is passed on, so it should be small, and may have to keep to so many bits a second.
    Export(Option<usize>),
}

/// An H.264 encoder that works on this computer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct H264Encoder(&'static str);

impl H264Encoder {
    /// x264 if ffmpeg has it, or else the first other that it has and that can encode a picture.
    pub fn find() -> Result<Self, Error> {
        let not_started = |cause| ffmpeg::Missing { cause: format!("it did not start ({cause})") };
        let listing = ffmpeg::command()?.arg("-encoders").output().map_err(not_started)?;
        let listing = String::from_utf8_lossy(&listing.stdout);
        let mut listed =
            [X264].into_iter().chain(OTHERS).filter(|name| listing.split_whitespace().any(|word| word == *name));
        // ffmpeg lists a graphics card's encoder whether or not there is such a card.
        listed.find(|&name| name == X264 || Self(name).works()).map(Self).ok_or(Error::NoEncoder)
    }

    /// ffmpeg's name for it.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// The output options for a video of this `size`, separated by spaces.
    pub(crate) fn options(self, purpose: Purpose, size: PictureSize) -> String {
        // Only x264 can aim at a quality. The others get so many bits a pixel, in hundredths.
        let bit_rate = |hundredths: usize| size.area() * RATE * hundredths / 100;
        let own = match (self.0, purpose) {
            (X264, Purpose::Footage) => {
                format!("-preset ultrafast -tune zerolatency -crf 24 -threads 1 -x264-params fps={RATE}/1")
            }
            (X264, Purpose::Export(most)) => {
                let cap = most.map(|most| {
                    format!(" -maxrate {0} -bufsize {1}", most.min(bit_rate(100)), most.min(bit_rate(100)) * 4)
                });
                format!("-preset veryfast -crf 23 -x264-params fps={RATE}/1{}", cap.unwrap_or_default())
            }
            (_, Purpose::Footage) => format!("-b:v {}", bit_rate(20)),
            (_, Purpose::Export(most)) => format!("-b:v {}", most.unwrap_or(usize::MAX).min(bit_rate(10))),
        };
        // ffmpeg converts to a layout that the encoder takes, and all of those are 4:2:0 like the input.
        format!("-c:v {} {own} {COLOURS} -fps_mode passthrough", self.0)
    }

    fn works(self) -> bool {
        let trial = format!("-f lavfi -i color=size=640x480,format=yuv420p -frames:v 3 -c:v {} -f null -", self.0);
        let run = |mut command: std::process::Command| command.args(trial.split(' ')).stderr(Stdio::null()).status();
        ffmpeg::command().is_ok_and(|command| run(command).is_ok_and(|status| status.success()))
    }
}
