//! The list of corpus formats, and the selection of each one's implementation.

use serde::{Deserialize, Serialize};
use treewright_base::Symbol;

use crate::brackets::context::BracketContext;
use crate::brackets::dialect::{Dialect, DialectOverrides};
use crate::brackets::escaping::serialize_bracket_label;
use crate::brackets::leaves::contains_leaf;
use crate::brackets::sgml_tags::strip_tags_before_tree;
use crate::brackets::syntax::BracketSyntax;
use crate::conllu::class_column::ClassColumn;
use crate::conllu::schema::ColumnSchema;
use crate::conllu::syntax::ConlluSyntax;
use crate::conllu::writer::serialize_conllu_label;
use crate::format_syntax::FormatSyntax;
use crate::text::characters::is_space;
use crate::text::lines::iter_lines;
use crate::wca::escaping::escape_label;
use crate::wca::syntax::WcaSyntax;

/// A file format for annotated sentences. The serialized names are stored in model files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Format {
    /// Words, classes and actions.
    #[serde(rename = "wca")]
    Wca,
    /// Penn brackets and their dialects.
    #[serde(rename = "brackets")]
    Brackets,
    /// The format of Universal Dependencies.
    #[serde(rename = "conllu")]
    Conllu,
}

/// The project settings that affect how files are read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Labels of bracketed nodes that contain no words, in addition to the built-in ones.
    pub metadata_labels: Vec<String>,
    /// The conventions of bracketed files that are specified instead of detected.
    pub dialect: DialectOverrides,
}

/// The parameters of a [`FormatSyntax`]. Each format ignores those of the other formats.
#[derive(Clone, Copy)]
pub(crate) struct SyntaxConfig<'a> {
    pub options: &'a ReadOptions,
    /// The line ending of inserted lines.
    pub line_ending: &'static str,
    pub dialect: Dialect,
    pub class_column: ClassColumn,
    pub column_schema: &'a ColumnSchema,
    /// If false, the CoNLL-U HEAD column is neither read nor validated.
    pub reads_heads: bool,
}

impl Format {
    /// Returns the format of files with `extension`, which has no dot and is case-insensitive.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "wca" => Some(Self::Wca),
            "mrg" | "ptb" | "tree" | "psd" => Some(Self::Brackets),
            "conllu" => Some(Self::Conllu),
            _ => None,
        }
    }

    /// Returns the format that files with `extension` usually have, for an extension that is too
    /// ambiguous for [`from_extension`](Self::from_extension). It applies to a file that the user
    /// names, and not to the files in a directory.
    pub fn from_fallback_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "parse" | "gld" | "fid" | "bracket" => Some(Self::Brackets),
            "conll" | "conllx" | "conllup" | "cupt" => Some(Self::Conllu),
            _ => None,
        }
    }

    /// Returns the text of a class or `label` in this format, or `None` if it is not representable.
    pub fn serialize_label(self, label: Symbol) -> Option<String> {
        let label = label.as_str();
        match self {
            _ if label.is_empty() => None,
            Self::Wca => Some(escape_label(label)),
            Self::Brackets => serialize_bracket_label(label),
            Self::Conllu => serialize_conllu_label(label),
        }
    }

    /// Returns the name used in settings and JSON output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wca => "wca",
            Self::Brackets => "brackets",
            Self::Conllu => "conllu",
        }
    }

    pub(crate) fn create_syntax(self, config: SyntaxConfig<'_>) -> Box<dyn FormatSyntax + '_> {
        let SyntaxConfig { line_ending, class_column, column_schema: schema, reads_heads, .. } =
            config;
        match self {
            Self::Wca => Box::new(WcaSyntax { line_ending }),
            Self::Brackets => Box::new(BracketSyntax { context: config.to_bracket_context() }),
            Self::Conllu => {
                Box::new(ConlluSyntax { schema, line_ending, class_column, reads_heads })
            }
        }
    }
}

impl<'a> SyntaxConfig<'a> {
    pub fn to_bracket_context(self) -> BracketContext<'a> {
        BracketContext {
            dialect: self.dialect.apply_overrides(self.options.dialect),
            metadata_labels: &self.options.metadata_labels,
            line_ending: self.line_ending,
        }
    }
}

/// Returns whether a file that starts with `bytes` may be a treebank in `format`. Photoshop,
/// phylogenetics programs and `tree` use the same extensions as bracketed files.
pub fn is_likely_treebank(format: Format, bytes: &[u8]) -> bool {
    const MAX_SAMPLE_BYTES: usize = 1 << 16;
    // A UTF-16 file is accepted so that its encoding is reported as an error.
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    if format != Format::Brackets || is_utf16 {
        return true;
    }
    let sample = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SAMPLE_BYTES)]);
    let is_newick = |line: &str| line.ends_with(';') && line.contains(',');
    let mut trimmed_lines =
        iter_lines(&sample).map(|line| strip_tags_before_tree(line.trim().text));
    let is_tree_start = |line: &str| line.starts_with('(') && !is_newick(line);
    // The leaves of `(S (N (dog)))` have no space inside their innermost brackets.
    let has_leaf = || sample.contains(" (") && sample.contains(")))") || contains_leaf(&sample);
    sample.chars().all(is_space)
        || !sample.contains('\0') && trimmed_lines.any(is_tree_start) && has_leaf()
}
