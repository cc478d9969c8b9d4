//! Converts the byte ranges of findings to lines and columns.

use std::fmt;

use ropey::Rope;
use treewright_base::{FileId, Finding, TextRange};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A range of a file, with the position of its start. It is displayed as `path:line:column`.
pub struct SourceLocation<'a> {
    /// The path of the file, as shown to the user.
    pub display_path: String,
    /// The one-based line number.
    pub line: usize,
    /// The one-based column, in characters.
    pub column: usize,
    /// The text of the whole file.
    pub text: &'a Rope,
    /// The bytes of `text` that the location covers.
    pub range: TextRange,
}

/// A finding with its resolved locations.
pub struct LocatedFinding<'a> {
    pub finding: Finding,
    pub location: SourceLocation<'a>,
    /// The locations of `finding.related`.
    pub related_locations: Vec<SourceLocation<'a>>,
}

impl<'a> SourceLocation<'a> {
    /// Computes the line and column at which `range` starts in `text`.
    pub fn new(display_path: String, text: &'a Rope, range: TextRange) -> Self {
        let character_index = text.byte_to_char(range.start as usize);
        let line_index = text.char_to_line(character_index);
        let column_index = character_index.saturating_sub(get_line_start(text, line_index));
        Self { display_path, line: line_index + 1, column: column_index + 1, text, range }
    }
}

impl fmt::Display for SourceLocation<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.display_path, self.line, self.column)
    }
}

impl<'a> LocatedFinding<'a> {
    /// Resolves each range of `finding` with `locate_range`. Returns `None` if that cannot resolve
    /// the primary range.
    pub fn new(
        finding: Finding,
        locate_range: impl Fn(FileId, TextRange) -> Option<SourceLocation<'a>>,
    ) -> Option<Self> {
        let location = locate_range(finding.file, finding.range)?;
        let related_locations = (finding.related.iter())
            .filter_map(|related| locate_range(related.file, related.range))
            .collect();
        Some(Self { finding, location, related_locations })
    }
}

/// Returns the index of the first character of line `line_index`, after any byte-order mark.
pub fn get_line_start(text: &Rope, line_index: usize) -> usize {
    let content_start = usize::from(text.get_char(0) == Some(BYTE_ORDER_MARK));
    text.line_to_char(line_index).max(content_start)
}
