//! The diagnostic type that every check produces. The command line and the language server each
//! convert it for output.

use std::fmt;
use std::sync::Arc;

use crate::file_id::FileId;
use crate::range::TextRange;
use crate::sanitize::escape_control_characters;
use crate::text_edit::Fix;

/// A diagnostic for a byte range of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The file that contains `range`.
    pub file: FileId,
    /// The bytes to underline.
    pub range: TextRange,
    /// The check that produced the finding.
    pub code: Code,
    /// The severity.
    pub severity: Severity,
    /// The cause and the next step, with control characters escaped.
    pub message: Arc<str>,
    /// Other locations that `message` refers to.
    pub related: Vec<RelatedLocation>,
    /// Edits to `file` that resolve the finding and need no model.
    pub fixes: Vec<Fix>,
}

/// A secondary location of a [`Finding`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RelatedLocation {
    /// The file that contains `range`.
    pub file: FileId,
    /// The bytes referred to.
    pub range: TextRange,
    /// A description of the text at `range`.
    pub message: Arc<str>,
}

/// The severity of a [`Finding`], ordered from most to least severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The text is certainly or probably incorrect.
    Error,
    /// The text may be incorrect.
    Warning,
    /// The finding does not affect the exit status.
    Information,
}

/// The identifier of a check, as written in reports, settings and waivers.
///
/// A check declares its own code. The constants here are those that several crates produce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Code(&'static str);

impl Finding {
    /// Creates a finding without related locations or fixes. `message` may quote untrusted text.
    pub fn new(
        file: FileId,
        range: TextRange,
        code: Code,
        severity: Severity,
        message: impl AsRef<str>,
    ) -> Self {
        let message = escape_control_characters(message.as_ref()).into();
        Self { file, range, code, severity, message, related: Vec::new(), fixes: Vec::new() }
    }

    /// Creates an error with the code [`Code::SYNTAX`].
    pub fn syntax_error(file: FileId, range: TextRange, message: impl AsRef<str>) -> Self {
        Self::new(file, range, Code::SYNTAX, Severity::Error, message)
    }

    /// Adds `offset` to `range` and to the ranges of the fixes, which converts them from
    /// block-relative to file-relative. Related locations are not changed.
    pub fn offset_by(mut self, offset: usize) -> Self {
        self.range = self.range.offset_by(offset);
        for edit in self.fixes.iter_mut().flat_map(|fix| &mut fix.edits) {
            edit.range = edit.range.offset_by(offset);
        }
        self
    }
}

impl Severity {
    /// Returns the name used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Information => "information",
        }
    }
}

impl Code {
    /// Text that cannot be read.
    pub const SYNTAX: Self = Self::new("syntax");
    /// An action that the parser cannot take.
    pub const ILLEGAL_ACTION: Self = Self::new("illegal-action");
    /// Two rules with the same window and different targets.
    pub const CONTRADICTION: Self = Self::new("contradiction");

    /// Creates the code with the given `name`.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// Returns the name used in reports, settings and waivers.
    pub fn name(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}
