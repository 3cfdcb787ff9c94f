//! Gives a battle's cameras other sources without losing what is known of them.

use battle::{Battle, Home, RigCamera};
use calibration::{Lens, PictureSize};
use vision::{CameraInfo, Source, SourceSpec};

use crate::Error;
use crate::sources::{absolute, set_source, source_of};

/// What the player gives for a battle's first cameras, in their order.
#[derive(Clone, Debug, Default)]
pub struct CameraChange {
    /// Their sources from now on.
    pub sources: Vec<SourceSpec>,
    /// Their lenses from now on.
    pub lenses: Vec<Lens>,
    /// Whether the sources are other cameras, to which nothing of the old ones applies.
    pub are_new: bool,
}

impl CameraChange {
    /// The battle's cameras after the change. `tell` hears what is carried over to another source, and what cannot be.
    pub fn apply(&self, battle: &Battle, home: &Home, mut tell: impl FnMut(String)) -> Result<Vec<RigCamera>, Error> {
        let mut cameras = match battle.rig() {
            Some(rig) if !self.are_new => rig.cameras.clone(),
            _ => Vec::new(),
        };
        let reads = |camera: &RigCamera| source_of(camera, battle.folder(), home).map_or_else(|it| it.spec, Some);
        let is_changed =
            |(camera, spec): (&RigCamera, &SourceSpec)| reads(camera).is_none_or(|old| !is_same_source(&old, spec));
        let changed: Vec<bool> = cameras.iter().zip(&self.sources).map(is_changed).collect();
        let mut further = cameras.iter().zip(1..).skip(self.sources.len());
        if changed.contains(&true)
            && let Some((camera, number)) = further.find(|(camera, _)| reads(camera).is_some_and(|it| !it.is_live()))
        {
            return Err(Error::Input(format!(
                "camera {number} of this battle reads {}, which shows the table as it was; give --source once for each \
                 camera, or add --new-cameras to go on without it",
                battle::without_home_folder(&camera.source)
            )));
        }
        cameras.resize(cameras.len().max(self.sources.len()), RigCamera::default());
        for (index, (camera, spec)) in cameras.iter_mut().zip(&self.sources).enumerate() {
            if changed.get(index) == Some(&true) {
                if index < self.lenses.len() {
                    camera.lens = None;
                }
                let last_pose = if index == 0 { battle.camera() } else { None };
                carry_over(camera, last_pose.map(calibration::Camera::size), spec).into_iter().for_each(&mut tell);
            }
            if let Err(error) = set_source(camera, spec, battle.folder(), home) {
                tell(format!("{} will have to be given again next time: {error}", spec.name()));
            }
        }
        if self.lenses.len() > cameras.len() {
            tell("a lens file has no camera and is not kept; give it together with --source".to_owned());
        }
        for (camera, lens) in cameras.iter_mut().zip(&self.lenses) {
            camera.lens = Some(lens.clone());
        }
        Ok(cameras)
    }

    /// What each of the battle's cameras reads after the change. With no source given, none is watched.
    pub fn sources_to_watch(&self, battle: &Battle, home: &Home) -> Result<Vec<SourceSpec>, Error> {
        let cameras = match battle.rig() {
            Some(rig) if !self.sources.is_empty() => &rig.cameras,
            _ => return Ok(Vec::new()),
        };
        let own = cameras.iter().skip(self.sources.len()).map(|camera| {
            source_of(camera, battle.folder(), home).map_err(|foreign| {
                Error::Input(format!(
                    "{foreign}; give --source once for each of the battle's {} cameras, or add --new-cameras",
                    cameras.len()
                ))
            })
        });
        self.sources.iter().cloned().map(Ok).chain(own).collect()
    }
}

fn is_same_source(a: &SourceSpec, b: &SourceSpec) -> bool {
    let id_and_mode = |spec: &SourceSpec| Some((webcam(spec)?.id, spec.webcam()?.1));
    absolute(a) == absolute(b) || id_and_mode(a).is_some_and(|a| Some(a) == id_and_mode(b))
}

/// The connected webcam that a source means, by its number or by its name.
fn webcam(spec: &SourceSpec) -> Option<CameraInfo> {
    CameraInfo::find(spec.webcam()?.0).ok()
}

/// None for a source that gives no picture, which is reported when it is watched.
fn picture_size(spec: &SourceSpec) -> Option<PictureSize> {
    match spec.webcam() {
        // Listing its modes is quicker than starting it, and leaves its lamp off.
        Some((_, chosen)) => {
            Some(webcam(spec)?.modes.iter().find(|mode| chosen.is_none_or(|chosen| chosen.allows(mode)))?.size)
        }
        None => Some(Source::open(spec).ok()?.next_frame().ok()??.size()),
    }
}

/// Keeps a camera's settings for `spec` if its pictures are of the same size. Returns what to tell the player.
fn carry_over(camera: &mut RigCamera, last_size: Option<PictureSize>, spec: &SourceSpec) -> Option<String> {
    let settings = [
        (camera.lens.is_some(), "lens file"),
        (camera.mirrored, "mirroring"),
        (camera.fixed.is_some(), "clicked corners"),
    ];
    let settings: Vec<&str> = settings.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)).collect();
    if settings.is_empty() {
        return None;
    }
    let (name, settings) = (spec.name(), text::listed(settings));
    let sizes =
        [last_size, camera.fixed.as_ref().map(calibration::Camera::size), camera.lens.as_ref().and_then(Lens::size)];
    let sizes: Vec<PictureSize> = sizes.into_iter().flatten().collect();
    if let (Some(new), Some(old)) = (picture_size(spec), sizes.first())
        && !sizes.iter().any(|&size| size == new || size == new.turned())
    {
        *camera = RigCamera::default();
        return Some(format!(
            "{name} is {new} and the last source was {old}, so it is taken for another camera, without that one's \
             {settings}"
        ));
    }
    Some(format!("{name} keeps the last source's {settings}; if it is another camera, add --new-cameras"))
}
