//! A text file, and problems that point into it.

use std::fmt;
use std::path::Path;

use serde::de::DeserializeOwned;

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    /// The file's name.
    pub file: String,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The cause and the remedy.
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

/// Decoded text with `\n` line ends, and the name to blame in messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    name: String,
    text: String,
}

impl Document {
    /// Wraps text that is already in memory.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self { name: name.into(), text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// Decodes a file's bytes.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Problem> {
        Ok(Self::new(name, &encoding_rs::UTF_8.decode(bytes).0))
    }

    /// Reads and decodes a file.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let file = path.display().to_string();
        match std::fs::read(path) {
            Ok(bytes) => Self::decode(file, &bytes),
            Err(cause) => {
                Err(Problem { file, line: None, message: format!("cannot be read ({cause}); check the path") })
            }
        }
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A problem with the whole file, or with one line of it.
    pub fn problem(&self, line: Option<usize>, message: impl Into<String>) -> Problem {
        Problem { file: self.name.clone(), line, message: message.into() }
    }

    /// A problem at a byte offset, such as the start of a `toml::Spanned`.
    pub fn problem_at(&self, offset: usize, message: impl Into<String>) -> Problem {
        self.problem(Some(1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()), message)
    }

    /// Parses the text as TOML. Give `T` `#[serde(deny_unknown_fields)]`, so that no misspelt key is ignored.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        toml::from_str(&self.text).map_err(|error| match error.span() {
            Some(span) => self.problem_at(span.start, error.message()),
            None => self.problem(None, error.message()),
        })
    }
}
