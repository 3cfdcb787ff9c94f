//! Puts rendered scenes where the program can read them, and reads what it prints.

use std::path::Path;

use scenes::{Marker, Scene};
use serde_json::Value;
use vision::Frame;

use crate::program::Program;

impl Program {
    /// Saves a frame in the working folder. The name's ending chooses the format.
    pub(crate) fn save(&self, name: &str, frame: &Frame) {
        let (size, path) = (frame.size(), self.path(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let picture = image::GrayImage::from_raw(size.width, size.height, frame.luma().to_vec()).unwrap();
        image::DynamicImage::from(picture).save(path).unwrap();
    }

    /// Saves a scene as `frame.bmp`, `table.toml` and `lens.yml`.
    pub(crate) fn stage(&self, scene: &Scene) {
        self.save("frame.bmp", &scene.render());
        std::fs::write(self.path("table.toml"), scene.table.to_toml()).unwrap();
        std::fs::write(self.path("lens.yml"), scene.camera.lens().to_yaml()).unwrap();
    }

    /// The markers in each line of `track --json` with these arguments.
    pub(crate) fn track(&self, arguments: &[&str]) -> Vec<Vec<Marker>> {
        let lines = self.json(&[&["track"], arguments].concat());
        lines.into_iter().map(|mut line| serde_json::from_value(line["markers"].take()).unwrap()).collect()
    }
}

/// The path of a file in a folder, as an argument.
pub(crate) fn file(folder: &Path, name: &str) -> String {
    folder.join(name).to_str().unwrap().to_owned()
}

/// A JSON file in a folder.
pub(crate) fn json_file(folder: &Path, name: &str) -> Value {
    scenes::read_json(&folder.join(name)).unwrap()
}

/// What is in a folder, in order of name.
pub(crate) fn entries(folder: &Path) -> Vec<std::path::PathBuf> {
    scenes::entries(folder).unwrap()
}

pub(crate) fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}
