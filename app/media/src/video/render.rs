//! Paints a timeline's frames and encodes them.

use std::path::Path;
use std::time::Duration;

use battle::files::{Output, Written};
use battle::overlay::{Colour, LabelLayout, Rect};
use calibration::PictureSize;
use system::ffmpeg::file_argument;

use super::budget::Budget;
use super::graphics::{Graphics, room};
use super::mp4;
use super::scene::SceneBuilder;
use super::timeline::{FrameState, Scene, Timeline, TitleCard};
use crate::encoder::Encoder;
use crate::h264::{H264Encoder, Purpose};
use crate::mask::MaskedFrame;
use crate::paint::{Framing, OverlayLayer, Painter, Planes};
use crate::progress::ProgressReporter;
use crate::projection::{Projection, fitted};
use crate::story::{Backdrop, BackdropReader, Story};
use crate::{Error, Megabytes, Style};

const RATE: u32 = 30;
/// A frame that has not changed is sent again only after so many ticks.
const LONGEST_HOLD: u64 = 6;
/// Players judge a video's rate and end by its first and last frames, so none of those is held.
const STEADY_ENDS: u64 = 4;
const MP4: &str = "-enc_time_base 1:30 -force_key_frames expr:gte(t,n_forced*4) \
                   -c:s mov_text -metadata:s:s language=eng -movflags +faststart -f mp4";
/// The camera's noise is smoothed away first, since a GIF pays for every pixel that changes.
const GIF: &str =
    "-vf fps=12,hqdn3d=2:2:24:24,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle -f gif";
const TOO_SMALL: &str = "it cannot be made that small; allow more megabytes, or make a shorter clip";
const MAP_VIDEO: PictureSize = PictureSize::new(1920, 1080);

/// A kind of video file, and the longest that a side of its frames may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Mp4(u32),
    Gif(u32),
}

/// Writes `timeline` to `path`. One that comes out over its `limit` is made again, smaller.
pub(crate) fn render(
    story: &Story,
    timeline: &Timeline,
    (style, format, limit): (Style, Format, Option<Megabytes>),
    path: &Path,
    progress: &mut ProgressReporter<'_>,
) -> Result<Written, Error> {
    let too_small = || Error::Destination { path: path.to_owned(), cause: TOO_SMALL };
    let mut budget = Budget::new(format, limit, timeline.length()).ok_or_else(too_small)?;
    loop {
        let (mut file, size) = (Output::begin(path)?, frame_size(story, timeline, budget.longest_side()));
        let encoder = start(story, timeline, &budget, size, path, &mut file)?;
        encode(FrameRenderer::new(story, timeline, style, size), encoder, progress)?;
        if matches!(format, Format::Mp4(_)) {
            mp4::switch_subtitles_off(&file.path()).map_err(Error::writing(path))?;
        }
        let bytes = std::fs::metadata(file.path()).map_err(Error::writing(path))?.len();
        if budget.holds(bytes) {
            return Ok(file.publish()?);
        }
        budget = budget.after(bytes, size).ok_or_else(too_small)?;
    }
}

fn encode(
    mut renderer: FrameRenderer<'_>,
    mut encoder: Encoder,
    progress: &mut ProgressReporter<'_>,
) -> Result<(), Error> {
    let (story, timeline) = (renderer.story, renderer.timeline);
    let ticks = ((timeline.length().as_secs_f64() * f64::from(RATE)).round() as u64).max(1);
    let mut sent = 0;
    for tick in 0..ticks {
        progress.reach(tick as f32 / ticks as f32)?;
        let changed = renderer.advance(&timeline.state_at(story, Duration::from_secs(tick) / RATE))?;
        if changed || tick - sent >= LONGEST_HOLD || tick < STEADY_ENDS || tick + STEADY_ENDS >= ticks {
            encoder.write(renderer.frame.bytes(), tick)?;
            sent = tick;
        }
    }
    encoder.finish()?;
    progress.reach(1.0)
}

fn start(
    story: &Story,
    timeline: &Timeline,
    budget: &Budget,
    size: PictureSize,
    path: &Path,
    file: &mut Output,
) -> Result<Encoder, Error> {
    let output = file_argument(&file.path());
    if matches!(budget.format, Format::Gif(_)) {
        return Encoder::start(path, size, RATE, |command| _ = command.args(GIF.split(' ')).arg(output));
    }
    let codec = H264Encoder::find()?.options(Purpose::Export(budget.bit_rate()), size);
    let metadata = file.input(timeline.metadata(story).as_bytes())?;
    let subtitles = timeline.subtitles(story).map(|text| file.input(text.as_bytes())).transpose()?;
    Encoder::start(path, size, RATE, |command| {
        command.args(["-f", "ffmetadata", "-i"]).arg(file_argument(&metadata));
        if let Some(subtitles) = &subtitles {
            command.args(["-f", "webvtt", "-i"]).arg(file_argument(subtitles)).args(["-map", "0:v", "-map", "2:s"]);
        }
        command
            .args(["-map_metadata", "1", "-map_chapters", "1"])
            .args(codec.split(' '))
            .args(MP4.split(' '))
            .arg(output);
    })
}

/// The size of the first footage, or else of the first still.
fn frame_size(story: &Story, timeline: &Timeline, longest: u32) -> PictureSize {
    let backdrops = || timeline.segments.iter().map(|segment| segment.backdrop);
    let filmed = backdrops().find_map(|backdrop| match backdrop {
        Backdrop::Footage(take, _) | Backdrop::Cleared(take, ..) => {
            Some((backdrop, story.recordings.footage[take].size, longest))
        }
        _ => None,
    });
    let photographed = || {
        let still = backdrops().find(|backdrop| matches!(backdrop, Backdrop::Still(_)))?;
        Some((still, BackdropReader::default().show(story, still).0?.size(), longest.min(MAP_VIDEO.width)))
    };
    match filmed.or_else(photographed) {
        Some((backdrop, size, longest)) => fitted(steady_projection(story, backdrop, Some(size)).extent(), longest),
        None => fitted(Rect::sized([0.0; 2], [MAP_VIDEO.width as f32, MAP_VIDEO.height as f32]), longest),
    }
}

/// The projection that frames a whole segment.
fn steady_projection(story: &Story, backdrop: Backdrop, picture: Option<PictureSize>) -> Projection {
    let crop = picture.and_then(|size| story.crop(backdrop, size));
    story.projection(backdrop, picture).cropped(crop)
}

/// Makes one frame after another, redoing only what changes.
struct FrameRenderer<'a> {
    story: &'a Story,
    timeline: &'a Timeline,
    style: Style,
    backdrops: BackdropReader,
    scenes: SceneBuilder,
    painter: Painter,
    layout: LabelLayout,
    layer: OverlayLayer,
    /// The projection that frames a segment, for that segment and a size of picture.
    steady: Option<((usize, Option<PictureSize>), Projection)>,
    /// What the layer shows.
    drawn: Option<(Scene, Projection, Framing)>,
    /// Which picture is under it.
    under: Option<(u64, Framing)>,
    /// That picture as framed, once it has been needed twice.
    clean: Option<Planes>,
    frame: Planes,
}

impl<'a> FrameRenderer<'a> {
    fn new(story: &'a Story, timeline: &'a Timeline, style: Style, size: PictureSize) -> Self {
        let (backdrops, scenes, painter, layout) = Default::default();
        let (layer, frame) = (OverlayLayer::new(size), Planes::plain(size, Colour::INK));
        Self {
            story,
            timeline,
            style,
            backdrops,
            scenes,
            painter,
            layout,
            layer,
            steady: None,
            drawn: None,
            under: None,
            clean: None,
            frame,
        }
    }

    /// Makes `frame` show `state`, and says whether that changed it.
    fn advance(&mut self, state: &FrameState) -> Result<bool, Error> {
        let (picture, serial) = self.backdrops.show(self.story, state.backdrop);
        let picture_size = picture.map(MaskedFrame::size);
        let projection = self.backdrops.projection(self.story, state.backdrop);
        let framing = self.framing(state, picture_size);
        let is_redrawn = self.draw((state.scene.clone(), projection, framing));
        let mut framed = || match self.backdrops.planes(self.story, state.backdrop, self.style.cover_tags) {
            Some(planes) => planes.framed(framing),
            None => Ok(Planes::plain(framing.size, Colour::INK)),
        };
        if self.under.replace((serial, framing)) != Some((serial, framing)) {
            self.frame = framed()?;
            self.clean = None;
        } else if is_redrawn {
            let clean = self.clean.take().map_or_else(framed, Ok)?;
            self.frame.copy(self.clean.insert(clean));
        } else {
            return Ok(false);
        }
        self.layer.lay_over(&mut self.frame);
        Ok(true)
    }

    fn framing(&mut self, state: &FrameState, picture: Option<PictureSize>) -> Framing {
        let (segment, size) = (&self.timeline.segments[state.segment], self.frame.size());
        let key = (state.segment, picture);
        self.steady.take_if(|(made_for, _)| *made_for != key);
        let (_, projection) =
            self.steady.get_or_insert_with(|| (key, steady_projection(self.story, segment.backdrop, picture)));
        let extent = projection.extent();
        // A map keeps clear of the score bar and the caption.
        let tall = if projection.is_map() { size.height as f32 / room(size).size()[1] } else { 1.0 };
        let wide = Framing::around(Rect::about(extent.centre(), [extent.size()[0], extent.size()[1] * tall]), size);
        if state.zoom > 0.0 { wide.towards(projection.close_up(wide, &segment.focus), state.zoom) } else { wide }
    }

    fn draw(&mut self, wanted: (Scene, Projection, Framing)) -> bool {
        if self.drawn.as_ref() == Some(&wanted) {
            return false;
        }
        let (scene, projection, framing) = self.drawn.insert(wanted);
        let mut overlay = self.scenes.overlay(self.story, scene, !projection.is_map());
        let is_veiled = matches!(scene.card, Some((TitleCard::Title | TitleCard::Score, _)));
        if is_veiled {
            overlay.without_labels();
        }
        let mut drawing = projection.draw(&overlay, *framing, room(framing.size), &self.painter, &mut self.layout);
        let mut graphics = Graphics::new(&mut drawing, &self.painter.typesetter, framing.size);
        if !is_veiled {
            graphics.score_bar(&self.scenes.game);
            graphics.caption(&scene.caption(self.story));
        }
        if let Some((card, opacity)) = scene.card {
            graphics.card(self.story, &self.scenes.game, card, opacity);
        }
        self.layer.draw(drawing, &mut self.painter)
    }
}
