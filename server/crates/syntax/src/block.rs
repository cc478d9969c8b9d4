//! The unit of reading: a segment of a file with at most one sentence.

use treewright_base::Symbol;

use crate::edit::sentence_boundary::SentenceIds;
use crate::error::syntax_error::SyntaxError;
use crate::format::Format;
use crate::format_syntax::{FormatSyntax, ReadResult};
use crate::model::sentence::{Annotation, Sentence};
use crate::names::{Name, NameLocation, visit_sentence_names};

/// A segment of a file with at most one sentence and the comments and whitespace around it. The
/// concatenation of a file's blocks is the file. All ranges in a block are relative to `text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The exact source text.
    pub text: Box<str>,
    /// The sentence, or `None` if there is none or it cannot be read.
    pub sentence: Option<Sentence>,
    /// The syntax errors, one for each cause. A block with an error yields no rules, but it has a
    /// syntax tree and an annotation tree.
    pub errors: Vec<SyntaxError>,
}

impl Block {
    pub(crate) fn new(text: &str, result: ReadResult) -> Self {
        match result {
            Ok(sentence) => Self { text: text.into(), sentence, errors: Vec::new() },
            Err(errors) => Self { text: text.into(), sentence: None, errors },
        }
    }

    /// Returns the sentence if the block has no error. Only such a sentence yields rules.
    pub fn valid_sentence(&self) -> Option<&Sentence> {
        self.sentence.as_ref().filter(|_| self.errors.is_empty())
    }

    /// Returns the DEPREL of the word with HEAD 0, if there is exactly one and its DEPREL is
    /// filled.
    pub fn find_root_relation(&self) -> Option<Symbol> {
        let Annotation::Dependencies(arcs) = &self.sentence.as_ref()?.annotation else {
            return None;
        };
        arcs.iter().find(|arc| arc.head_number == Some(0))?.relation
    }

    /// Returns `false` if the block certainly has no trace and no index, without reading its tree.
    pub fn may_have_coindexation(&self) -> bool {
        let is_index_start = |pair: &[u8]| matches!(pair, [b'-' | b'=', b'0'..=b'9']);
        self.text.contains('*') || self.text.as_bytes().windows(2).any(is_index_start)
    }

    /// Calls `visit` with each name in the sentence and its location, in unspecified order. Empty
    /// elements are skipped. `format` is the format of the block's file.
    #[inline]
    pub fn visit_names(&self, format: Format, visit: impl FnMut(Name, NameLocation)) {
        if let Some(sentence) = &self.sentence {
            visit_sentence_names(&self.text, sentence, format, visit);
        }
    }
}

/// Appends the blocks of the chunk at the start of `text` to `blocks`, and returns its byte length.
pub(crate) fn append_chunk_blocks(
    syntax: &dyn FormatSyntax,
    text: &str,
    is_file_start: bool,
    blocks: &mut Vec<Block>,
) -> usize {
    syntax.read_chunk(text, is_file_start, &mut |block_text, result| {
        blocks.push(Block::new(block_text, result));
    })
}

impl SentenceIds for Block {
    fn contains_id(&self, id: &str) -> bool {
        self.sentence.as_ref().is_some_and(|sentence| sentence.id.as_deref() == Some(id))
    }
}
