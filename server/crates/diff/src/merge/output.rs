//! Joins blocks from several versions of a file, and conflict markers.

use treewright_syntax::{Document, Format};

use crate::merge::headers::{OpenSections, find_column_declaration, has_single_headers};
use crate::sentence_source::SentenceSource;

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

/// The result of a merge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MergedText {
    /// The merged file, with git's markers around each conflict.
    pub text: String,
    /// The number of conflicts.
    pub conflict_count: usize,
}

pub(crate) struct MergeWriter<'a> {
    result: MergedText,
    /// `None` if repeated IDs of documents and paragraphs are kept.
    sections: Option<OpenSections>,
    /// Is written in the first line, whichever sentence follows it.
    column_declaration: Option<&'a str>,
    format: Format,
    line_ending: &'static str,
    marker_size: usize,
}

impl<'a> MergeWriter<'a> {
    /// Creates a writer for blocks of `documents`, with the format and the line ending of `template`.
    pub fn new(template: &'a Document, documents: &[&Document], marker_size: usize) -> Self {
        Self {
            result: MergedText { text: String::new(), conflict_count: 0 },
            sections: documents.iter().copied().all(has_single_headers).then(OpenSections::default),
            column_declaration: find_column_declaration(template),
            format: template.format(),
            line_ending: template.line_ending(),
            marker_size,
        }
    }

    /// Returns the blocks that are written so far.
    pub fn text(&self) -> &str {
        &self.result.text
    }

    pub fn into_result(mut self) -> MergedText {
        if let Some(declaration) = self.column_declaration {
            self.result.text.insert_str(0, &[declaration, self.line_ending].concat());
        }
        self.result
    }

    /// Writes `text`, without the ID of a document or a paragraph that an earlier block has opened.
    pub fn push_block(&mut self, text: &str) {
        self.terminate_block();
        let lines = text.trim_start_matches(BYTE_ORDER_MARK).split_inclusive('\n');
        let mut is_repeated =
            |line| self.sections.as_mut().is_some_and(|sections| sections.record_line(line));
        let text: String = lines.filter(|&line| !is_repeated(line)).collect();
        self.push_text(&text);
    }

    pub fn push_sentences(&mut self, sources: &[SentenceSource<'_>]) {
        for source in sources {
            self.push_block(&source.block().text);
        }
    }

    /// Writes `ours` and `theirs` between markers. Either is a valid replacement for the conflict.
    pub fn push_conflict(&mut self, ours: &[SentenceSource<'_>], theirs: &[SentenceSource<'_>]) {
        self.terminate_block();
        self.result.conflict_count += 1;
        // Either version may open a section.
        self.sections.iter_mut().for_each(|sections| *sections = OpenSections::default());
        for (marker, label, sources) in [("<", " ours", ours), ("=", "", theirs)] {
            self.push_text(&format!("{}{label}\n", marker.repeat(self.marker_size)));
            for (index, source) in sources.iter().enumerate() {
                if index > 0 {
                    self.terminate_block();
                }
                self.push_text(&format!("{}\n", source.content()));
            }
        }
        self.push_text(&format!("{} theirs\n", ">".repeat(self.marker_size)));
        self.terminate_block();
    }

    /// Appends `text` without the column declaration. Its line endings are converted if it has none of
    /// the expected kind.
    fn push_text(&mut self, text: &str) {
        let text = (self.column_declaration.and_then(|line| text.strip_prefix(line)))
            .filter(|rest| rest.starts_with(['\r', '\n']))
            .map_or(text, |rest| rest.trim_start_matches(['\r', '\n']));
        self.result.text += &match self.line_ending {
            "\n" if text.matches('\n').count() > text.matches("\r\n").count() => text.into(),
            line_ending => text.replace("\r\n", "\n").replace('\n', line_ending),
        };
    }

    /// Adds the line endings that the last block lacks if it was the last of its file.
    pub fn terminate_block(&mut self) {
        let text = &mut self.result.text;
        let expected_count = if self.format == Format::Brackets { 1 } else { 2 };
        let suffix = &text[text.trim_end().len()..];
        let count = suffix.matches('\n').count().max(suffix.matches('\r').count());
        // Trees on one line are separated by spaces.
        let is_separated = self.format == Format::Brackets && !suffix.is_empty();
        if !text.is_empty() && !is_separated {
            *text += &self.line_ending.repeat(usize::saturating_sub(expected_count, count));
        }
    }
}
