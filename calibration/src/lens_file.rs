//! Lens files: OpenCV's YAML and XML, and ROS's camera_info.

use std::path::Path;

use text::{Document, Problem};
use yaml_rust2::parser::{Event, Parser};

use crate::{Lens, PictureSize, Pixel};

/// The newest `brikscope_version` that can be read. Other programs' files have none.
const VERSION: u32 = 1;
/// The XML parser recurses into each element, so their number bounds its depth. A lens file has a few dozen.
const MAX_ELEMENTS: usize = 200;

// Each value's names in the wild, in lower case without separators.
const MATRIX: &[&str] = &["cameramatrix", "k", "mtx", "intrinsicmatrix", "intrinsics", "intrinsic", "m1"];
const DISTORTION: &[&str] =
    &["distortioncoefficients", "distcoeffs", "distcoeff", "distortioncoeffs", "distortion", "dist", "d", "d1"];
const WIDTH: &[&str] = &["imagewidth", "width"];
const HEIGHT: &[&str] = &["imageheight", "height"];
const SIZE: &[&str] = &["imagesize", "imgsize", "cameraresolution", "resolution"];

impl Lens {
    /// Reads an OpenCV YAML or XML file, or a ROS camera_info file.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        Self::parse(&Document::read(path)?)
    }

    /// Parses the text of a lens file.
    pub fn parse(document: &Document) -> Result<Self, Problem> {
        let is_xml = document.text().trim_start().starts_with('<');
        let entries = if is_xml { xml_entries(document)? } else { yaml_entries(document)? };
        let file = LensFile { document, entries };
        file.check_version()?;
        let is_fisheye = file.is_fisheye()?;
        let (focal, centre) = file.matrix()?;
        let distortion = file.required(DISTORTION, "distortion_coefficients")?.numbers(document)?;
        let size = file.size()?;
        let lens = if is_fisheye {
            Self::fisheye(size, focal, centre, &distortion)
        } else {
            Self::new(size, focal, centre, &distortion)
        };
        lens.map_err(|error| document.problem(None, error.to_string()))
    }

    /// The lens as OpenCV's `FileStorage` reads it.
    pub fn to_yaml(&self) -> String {
        let matrix = |name: &str, rows: usize, values: &[f64]| {
            let data = values.iter().map(|value| format!("{value:?}")).collect::<Vec<_>>().join(", ");
            let columns = values.len() / rows;
            format!("{name}: !!opencv-matrix\n   rows: {rows}\n   cols: {columns}\n   dt: d\n   data: [ {data} ]\n")
        };
        let ([fx, fy], centre) = (self.focal(), self.centre());
        let size = self.size().map(|size| format!("image_width: {}\nimage_height: {}\n", size.width, size.height));
        format!(
            "%YAML:1.0\n---\nbrikscope_version: {VERSION}\n{}{}{}",
            size.unwrap_or_default(),
            matrix("camera_matrix", 3, &[fx, 0.0, centre.x, 0.0, fy, centre.y, 0.0, 0.0, 1.0]),
            matrix("distortion_coefficients", 1, self.distortion()),
        )
    }
}

/// A top-level key with the words under it, less a matrix's `rows`, `cols` and `dt`.
struct Entry {
    name: String,
    line: usize,
    words: Vec<String>,
}

impl Entry {
    fn is_one_of(&self, names: &[&str]) -> bool {
        names.contains(&self.name.replace(['_', '-', ' '], "").to_lowercase().as_str())
    }

    fn problem(&self, document: &Document, message: &str) -> Problem {
        document.problem(Some(self.line), format!("{} {message}", self.name))
    }

    fn numbers(&self, document: &Document) -> Result<Vec<f64>, Problem> {
        let number = |word: &String| {
            let refusal =
                || self.problem(document, &format!("holds \"{word}\", not a number; calibrate the lens again"));
            word.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(refusal)
        };
        self.words.iter().map(number).collect()
    }
}

struct LensFile<'a> {
    document: &'a Document,
    entries: Vec<Entry>,
}

impl LensFile<'_> {
    /// The entry with the earliest of `names` that the file has.
    fn find(&self, names: &[&str]) -> Option<&Entry> {
        names.iter().find_map(|name| self.entries.iter().find(|entry| entry.is_one_of(&[name])))
    }

    fn required(&self, names: &[&str], usual: &str) -> Result<&Entry, Problem> {
        let remedy = "give an OpenCV or ROS calibration file, or make one with `brikscope calibrate`";
        let entry = self.find(names).ok_or_else(|| self.document.problem(None, format!("has no {usual}; {remedy}")))?;
        match self.entries.iter().filter(|other| other.name == entry.name).nth(1) {
            Some(second) => Err(second.problem(self.document, "is given twice; keep one")),
            None => Ok(entry),
        }
    }

    fn check_version(&self) -> Result<(), Problem> {
        let Some(entry) = self.find(&["brikscopeversion"]) else { return Ok(()) };
        match entry.numbers(self.document)?[..] {
            [version] if version <= f64::from(VERSION) => Ok(()),
            _ => {
                let found = entry.words.join(" ");
                Err(entry.problem(self.document, &format!("{found} is newer than {VERSION}; update brikscope")))
            }
        }
    }

    /// A fisheye's four coefficients look like k1, k2, p1 and p2 but mean something else.
    fn is_fisheye(&self) -> Result<bool, Problem> {
        let Some(entry) = self.find(&["distortionmodel", "fisheyemodel"]) else { return Ok(false) };
        match entry.words.concat().to_lowercase().as_str() {
            "plumb_bob" | "rational_polynomial" | "radtan" | "0" | "" => Ok(false),
            "equidistant" | "fisheye" | "kannala_brandt" | "1" => Ok(true),
            model => Err(entry.problem(
                self.document,
                &format!("is \"{model}\", an unknown model; calibrate the lens with `brikscope calibrate`"),
            )),
        }
    }

    fn matrix(&self) -> Result<([f64; 2], Pixel), Problem> {
        let entry = self.required(MATRIX, "camera_matrix")?;
        match entry.numbers(self.document)?[..] {
            [fx, _, cx, 0.0, fy, cy, 0.0, 0.0, 1.0] => Ok(([fx, fy], Pixel::new(cx, cy))),
            _ => Err(entry.problem(self.document, "must be the nine numbers fx, 0, cx, 0, fy, cy, 0, 0, 1")),
        }
    }

    fn size(&self) -> Result<Option<PictureSize>, Problem> {
        let entries = match (self.find(WIDTH), self.find(HEIGHT), self.find(SIZE)) {
            (Some(width), Some(height), _) => vec![width, height],
            (_, _, Some(size)) => vec![size],
            (Some(one), None, None) | (None, Some(one), None) => vec![one],
            (None, None, None) => return Ok(None),
        };
        let numbers = entries.iter().map(|entry| entry.numbers(self.document)).collect::<Result<Vec<_>, _>>()?;
        let whole = |side: f64| side.fract() == 0.0 && (1.0..=65_535.0).contains(&side);
        match numbers.concat()[..] {
            [width, height] if whole(width) && whole(height) => Ok(Some(PictureSize::new(width as u32, height as u32))),
            _ => Err(entries[0].problem(self.document, "needs both a width and a height, in whole pixels")),
        }
    }
}

fn is_matrix_shape(key: &str) -> bool {
    matches!(key, "rows" | "cols" | "dt")
}

fn xml_entries(document: &Document) -> Result<Vec<Entry>, Problem> {
    if document.text().matches('<').count() - document.text().matches("</").count() > MAX_ELEMENTS {
        return Err(document.problem(None, format!("has over {MAX_ELEMENTS} XML elements; give a lens file")));
    }
    let tree = roxmltree::Document::parse(document.text().trim_start()).map_err(|error| {
        document
            .problem(Some(error.pos().row as usize), format!("is not valid XML ({error}); save the lens file again"))
    })?;
    let entry = |element: roxmltree::Node| {
        let texts = element.descendants().filter(roxmltree::Node::is_text);
        let values =
            texts.filter(|text| !text.parent().is_some_and(|parent| is_matrix_shape(parent.tag_name().name())));
        Entry {
            name: element.tag_name().name().to_owned(),
            line: tree.text_pos_at(element.range().start).row as usize,
            words: values.filter_map(|text| text.text()).flat_map(str::split_whitespace).map(String::from).collect(),
        }
    };
    Ok(tree.root_element().children().filter(roxmltree::Node::is_element).map(entry).collect())
}

/// Reads the parser's events rather than a tree, so aliases are never expanded and nesting never recurses.
fn yaml_entries(document: &Document) -> Result<Vec<Entry>, Problem> {
    // OpenCV opens with `%YAML:1.0`, which is not YAML. Made a comment, it keeps the line numbers.
    let text = document.text().replacen("%YAML", "#YAML", 1).replace('\t', "    ");
    let mut parser = Parser::new_from_str(&text);
    let mut entries: Vec<Entry> = Vec::new();
    // For each open collection: whether it is a mapping, and the key whose value is being read.
    let mut open: Vec<(bool, Option<String>)> = Vec::new();
    loop {
        let (event, at) = parser.next_token().map_err(|error| {
            let remedy = if document.text().contains('\t') { "indent with spaces, not tabs" } else { "save it again" };
            let message = format!("is not valid YAML ({}); {remedy}", error.info());
            document.problem(Some(error.marker().line()), message)
        })?;
        let depth = open.len();
        match (event, open.last_mut()) {
            (Event::StreamEnd | Event::DocumentEnd, _) => return Ok(entries),
            (Event::MappingStart(..), _) => open.push((true, None)),
            (Event::SequenceStart(..), _) => open.push((false, None)),
            (Event::MappingEnd | Event::SequenceEnd, _) => {
                open.pop();
                open.last_mut().and_then(|(_, key)| key.take());
            }
            (Event::Scalar(name, ..), Some((true, key @ None))) => {
                if depth == 1 {
                    entries.push(Entry { name: name.clone(), line: at.line(), words: Vec::new() });
                }
                *key = Some(name);
            }
            (Event::Scalar(word, ..), Some((_, key))) => {
                let is_shape = key.take().is_some_and(|key| is_matrix_shape(&key));
                if !is_shape && let Some(entry) = entries.last_mut() {
                    entry.words.push(word);
                }
            }
            (Event::Alias(_), Some((_, key))) => *key = None,
            _ => {}
        }
    }
}
