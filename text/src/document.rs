//! A text file, and problems that point into it.

use std::char::REPLACEMENT_CHARACTER;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Node, Table, typography};

/// The largest file that is read.
const MAX_MEGABYTES: usize = 8;
const MAX_BYTES: usize = MAX_MEGABYTES * 1_000_000;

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

/// Decoded text with `\n` line ends and ordinary spaces, and the name to blame in messages.
#[derive(Clone, Debug)]
pub struct Document {
    name: String,
    text: String,
    /// The text as TOML with its typography mended, once that has been needed.
    mended: OnceLock<String>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.text == other.text
    }
}

impl Eq for Document {}

impl Document {
    /// Wraps text that is already in memory.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self { name: name.into(), text: typography::plain(text), mended: OnceLock::new() }
    }

    /// Decodes a file's bytes: UTF-8, or UTF-16 that starts with its byte-order mark.
    ///
    /// Other bytes could be in any code page, so they are refused wherever they matter, which is outside comments.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.len() > MAX_BYTES {
            let message = format!("is over the limit of {MAX_MEGABYTES} MB; check that it is the right file");
            return Err(Problem { file: name.into(), line: None, message });
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let document = Self::new(name, &text);
        if text.starts_with("{\\rtf") {
            let message = "this is rich text; save it as plain text (in TextEdit: Format > Make Plain Text)";
            return Err(document.problem(None, message));
        }
        if document.text.contains('\0') {
            return Err(document.problem(None, "this is not a plain text file in UTF-8; save it as UTF-8"));
        }
        if is_malformed && let Some(at) = typography::find_outside_comments(&document.text, REPLACEMENT_CHARACTER) {
            return Err(document.problem_at(at, "this line has a letter in an old code page; save the file as UTF-8"));
        }
        Ok(document)
    }

    /// Reads and decodes a file of up to 8 MB.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let (file, mut bytes) = (path.display().to_string(), Vec::new());
        let cause = match File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Ok(_) => return Self::decode(file, &bytes),
            Err(_) if path.is_dir() => "it is a folder".to_owned(),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => "there is no such file".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(Problem { file, line: None, message: format!("cannot be read ({cause}); check the path") })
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
    ///
    /// `T`'s keys, which must be in lower case, and the names of its variants match however they are typed. Curly
    /// quotes, `True`, `"yes"`, `48.0` for `48`, a number in quotes and one item for a list of one are all understood.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        self.root()?.parse().map_err(|error| error.within(self))
    }

    /// The top table of a TOML file, less its `version`, which must not be above `newest`.
    pub fn table(&self, newest: u32) -> Result<Table<'_>, Problem> {
        let mut table = self.root()?.table("the file").map_err(|error| error.within(self))?;
        if let Some(node) = table.take("version") {
            check_version(node.clone().parse().ok(), newest).map_err(|why| self.problem_at(node.at(), why))?;
        }
        Ok(table)
    }

    /// Refuses TOML whose `version` is above `newest`. Call it first, since a newer file may have unknown keys.
    pub fn check_version(&self, newest: u32) -> Result<(), Problem> {
        self.table(newest).map(drop)
    }

    fn root(&self) -> Result<Node<'_>, Problem> {
        let mended = || self.mended.get_or_init(|| typography::mend_toml(&self.text));
        let table = DeTable::parse(&self.text).or_else(|_| DeTable::parse(mended()));
        let table = table.map_err(|error| self.syntax(&error))?;
        Ok(Node(Spanned::new(table.span(), DeValue::Table(table.into_inner()))))
    }

    /// The parser's message, with the line that it means.
    fn syntax(&self, error: &toml::de::Error) -> Problem {
        let Some(span) = error.span() else { return self.problem(None, error.message()) };
        let problem = self.problem_at(span.start, error.message());
        let line = problem.line.and_then(|line| self.text.lines().nth(line - 1)).unwrap_or_default().trim();
        if line.is_empty() || line.len() > 100 {
            return problem;
        }
        Problem { message: format!("{}; check `{line}`", problem.message), ..problem }
    }
}

/// Says why a file that states this version, or one that cannot be read, is refused by a reader of up to `newest`.
pub fn check_version(stated: Option<u64>, newest: u32) -> Result<(), String> {
    match stated {
        None => Err(format!("the version cannot be read; give {newest}")),
        Some(stated) if stated > newest.into() => {
            Err(format!("version {stated} is newer than this program reads (up to version {newest}); update brikscope"))
        }
        Some(_) => Ok(()),
    }
}
