//! How a log names a source, and whether a source that a log names may be opened.
//!
//! A file in the battle's folder goes by its name there. Anything else goes by a name with no password or folder in it,
//! and by a key under which the player's [`Home`] keeps the rest.

use std::path::{self, Path};
use std::{fmt, fs};

use battle::{Home, RigCamera, files};
use vision::SourceSpec;

use crate::Error;

/// A source that a battle names and that this computer's player has not set up. It displays as the reason why it is
/// not opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForeignSource {
    /// What to call it.
    pub name: String,
    /// What would be opened if the player agreed; none if the log does not say enough.
    pub spec: Option<SourceSpec>,
}

impl fmt::Display for ForeignSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was not set up on this computer, so it is not opened", self.name)
    }
}

/// Makes `camera` read `spec`, which the player has chosen or agreed to, in the battle in `folder`.
///
/// On an error the camera has the source's name, but the source will not be found again.
pub fn set_source(camera: &mut RigCamera, spec: &SourceSpec, folder: &Path, home: &Home) -> Result<(), Error> {
    let spec = absolute(spec);
    if let Some(name) = name_inside(&spec, folder) {
        camera.source = name;
        camera.key = None;
    } else if kept(camera, home).as_ref() != Some(&spec) {
        camera.source = logged_name(&spec);
        camera.key = None;
        camera.key = Some(home.keep_source(&spec.to_string()).map_err(Error::writing)?);
    }
    Ok(())
}

/// What `camera` reads in the battle in `folder`, if that is in the folder or was set up on this computer.
pub fn source_of(camera: &RigCamera, folder: &Path, home: &Home) -> Result<SourceSpec, ForeignSource> {
    if let Some(spec) = kept(camera, home) {
        return Ok(spec);
    }
    let spec = match camera.source.parse() {
        Ok(SourceSpec::File(name)) if is_inside(folder, &name) => return Ok(SourceSpec::File(folder.join(name))),
        Ok(spec) if camera.key.is_none() && is_in_settings(&camera.source, home) => return Ok(spec),
        Ok(SourceSpec::File(path)) if path.has_root() => match name_inside_as_written(&path, folder) {
            Some(name) => return Ok(SourceSpec::File(folder.join(name))),
            None => SourceSpec::File(path),
        },
        // The player is told where a link or a `..` leads.
        Ok(SourceSpec::File(name)) => {
            SourceSpec::File(dunce::canonicalize(folder.join(&name)).unwrap_or(folder.join(name)))
        }
        Ok(spec) => spec,
        Err(_) => {
            let name = vision::redacted_address(&camera.source).unwrap_or_else(|| camera.source.clone());
            return Err(ForeignSource { name, spec: None });
        }
    };
    Err(ForeignSource { name: spec.name(), spec: (!spec.is_redacted()).then_some(spec) })
}

/// The source that the camera's key stands for, unless the log now gives it another's name.
fn kept(camera: &RigCamera, home: &Home) -> Option<SourceSpec> {
    let spec = home.source(camera.key?)?.parse().ok()?;
    (logged_name(&spec) == camera.source).then_some(spec)
}

/// Version 0.1.0 logged sources whole and with no key. The settings show which of those the player set up.
fn is_in_settings(source: &str, home: &Home) -> bool {
    let Ok(settings) = home.preferences() else { return false };
    settings.lens(source).is_some() || settings.rig.iter().flat_map(|rig| &rig.cameras).any(|own| own.source == source)
}

fn logged_name(spec: &SourceSpec) -> String {
    let SourceSpec::File(path) = spec else { return spec.name() };
    let path = battle::without_home_folder(&path.to_string_lossy());
    Path::new(&path).file_name().unwrap_or("pictures".as_ref()).to_string_lossy().into_owned()
}

/// The same source from any working folder.
pub(crate) fn absolute(spec: &SourceSpec) -> SourceSpec {
    match spec {
        SourceSpec::File(file) => SourceSpec::File(path::absolute(file).unwrap_or_else(|_| file.clone())),
        live => live.clone(),
    }
}

/// The name in `folder` of a file that the player has chosen, if it really lies there.
fn name_inside(spec: &SourceSpec, folder: &Path) -> Option<String> {
    let SourceSpec::File(path) = spec else { return None };
    let name = name_inside_as_written(&dunce::canonicalize(path).ok()?, folder)?;
    matches!(name.parse(), Ok(SourceSpec::File(_))).then_some(name)
}

/// The same without a look at `path`, which could make Windows connect to another computer.
fn name_inside_as_written(path: &Path, folder: &Path) -> Option<String> {
    let name = path.strip_prefix(dunce::canonicalize(folder).ok()?).ok()?;
    is_inside(folder, name).then_some(name.to_str()?.replace(path::MAIN_SEPARATOR, "/"))
}

/// Whether reading `name`, a file or a folder of pictures, reads nothing outside `folder`.
fn is_inside(folder: &Path, name: &Path) -> bool {
    let Ok(path) = files::inside(folder, name) else { return false };
    fs::read_dir(&path).into_iter().flatten().flatten().all(|entry| files::inside(&path, entry.file_name()).is_ok())
}
