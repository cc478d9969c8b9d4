//! Detects the conventions of a bracketed file.
//!
//! Each line is counted independently, so an edit only has to recount the lines that it changes.
//! The counts decide only what a tree leaves ambiguous, so that adding trees in another convention
//! does not change how the existing ones are read.

use memchr::memchr_iter;

use crate::brackets::labels::{WRAPPER_LABELS, strip_index};
use crate::brackets::leaves::{
    has_lemma_form, implies_bare_traces, is_bare_trace, is_starred_name, is_trace_form,
    is_unambiguous_trace, match_malformed_trace, visit_leaves,
};
use crate::brackets::lexer::count_unclosed_brackets;
use crate::brackets::metadata::{
    is_builtin_metadata_label, is_header_field, is_line_break, starts_metadata_subtree,
};
use crate::text::lines::iter_lines;

/// The number of hyphenated words or unmatched brackets that may occur in any dialect.
const NOISE_THRESHOLD: isize = 4;

/// The conventions of bracketed files that the user specifies. Each `None` is detected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DialectOverrides {
    /// Whether leaves have the form `word-lemma`.
    pub has_lemmas: Option<bool>,
    /// Whether leaves such as `(NP *pro*)` and `(C 0)` are empty elements.
    pub has_bare_traces: Option<bool>,
}

/// The conventions of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    /// Whether the file has trees whose leaves have the form `word-lemma`.
    pub has_lemmas: bool,
    /// Whether empty elements are identified by their form, as in `(NP *pro*)`, instead of
    /// `-NONE-`.
    pub has_bare_traces: bool,
    /// Whether the index of a trace is on its parent, as in `(NP-1 (-NONE- *T*))`.
    pub has_trace_index_on_parent: bool,
    /// Whether children are aligned under the first child by default, as in the historical corpora.
    pub is_aligned: bool,
    /// Whether the continuation lines of a tree start in the first column.
    pub is_unindented: bool,
    /// The label of the wrapper that most trees have, if any.
    pub wrapper: Option<&'static str>,
    /// The specified conventions, which also take precedence over the content of a tree.
    pub overrides: DialectOverrides,
}

/// The statistics of a file from which its [`Dialect`] is detected.
#[derive(Clone, Debug, Default)]
pub(crate) struct DialectCounts {
    word_count: isize,
    hyphenated_word_count: isize,
    word_equals_lemma_count: isize,
    /// Hyphenated words that indicate lemmas: punctuation such as `.-.`, and the words of a line
    /// that has several, all hyphenated.
    lemma_evidence_count: isize,
    /// Hyphenated words on a line that also has a word without a hyphen.
    compound_evidence_count: isize,
    /// Leaves labelled `-NONE-`.
    marked_trace_count: isize,
    /// Those of them that are traces without an index, minus those that have an index.
    unindexed_trace_excess: isize,
    /// Leaves that occur only in a dialect with bare traces.
    bare_trace_count: isize,
    /// Other leaves of the form `*name*`, and traces that lack an asterisk. They may be words.
    starred_leaf_count: isize,
    id_node_count: isize,
    unindented_lines: UnindentedLineCounts,
}

/// The statistics of the lines with `(` in the first column.
#[derive(Clone, Debug, Default)]
struct UnindentedLineCounts {
    line_count: isize,
    /// The lines that close more brackets than they open.
    closing_line_count: isize,
    /// The lines that start with each of [`WRAPPER_LABELS`].
    wrapper_line_counts: [isize; WRAPPER_LABELS.len()],
}

impl Dialect {
    /// Detects only the conventions of `text` that decide where its blocks end.
    pub fn detect_layout(text: &str) -> Self {
        let mut counts = UnindentedLineCounts::default();
        iter_lines(text).for_each(|line| counts.count_line(line.text, 1));
        Self { is_unindented: counts.is_unindented(), ..Self::default() }
    }

    /// Returns this dialect with the conventions that `overrides` specifies.
    pub fn apply_overrides(self, overrides: DialectOverrides) -> Self {
        Self {
            has_lemmas: overrides.has_lemmas.unwrap_or(self.has_lemmas),
            has_bare_traces: overrides.has_bare_traces.unwrap_or(self.has_bare_traces),
            overrides,
            ..self
        }
    }

    /// Returns whether the leaf `(label word)` is an empty element without `-NONE-`.
    #[inline]
    pub(super) fn is_bare_trace(self, label: &str, word: &str) -> bool {
        if self.has_bare_traces {
            is_bare_trace(label, word)
        } else {
            self.overrides.has_bare_traces.is_none() && is_unambiguous_trace(label, word)
        }
    }

    /// Returns whether `leaves`, the words of one tree as they are written, include lemmas.
    pub(super) fn detect_tree_lemmas<'a>(self, leaves: impl Iterator<Item = &'a str>) -> bool {
        if let Some(has_lemmas) = self.overrides.has_lemmas {
            return has_lemmas;
        }
        let mut lemma_forms = leaves.filter_map(has_lemma_form);
        if self.has_lemmas {
            lemma_forms.map(|has_lemma| if has_lemma { 1 } else { -1 }).sum::<isize>() >= 0
        } else {
            lemma_forms
                .try_fold(0, |count, has_lemma| has_lemma.then_some(count + 1))
                .is_some_and(|count| count > NOISE_THRESHOLD)
        }
    }
}

impl UnindentedLineCounts {
    fn count_line(&mut self, line: &str, weight: isize) {
        let Some(content) = line.strip_prefix('(') else { return };
        self.line_count += weight;
        let label = content.split(['(', ' ', '\t']).next();
        for (count, wrapper) in self.wrapper_line_counts.iter_mut().zip(WRAPPER_LABELS) {
            *count += weight * isize::from(label == Some(wrapper));
        }
        let count_bytes = |byte| memchr_iter(byte, line.as_bytes()).count();
        let is_closing = count_bytes(b')') > count_bytes(b'(') && count_unclosed_brackets(line) < 0;
        self.closing_line_count += weight * isize::from(is_closing);
    }

    fn is_unindented(&self) -> bool {
        self.closing_line_count >= NOISE_THRESHOLD
            && self.closing_line_count * 10 >= self.line_count
    }

    fn detect_wrapper(&self) -> Option<&'static str> {
        (WRAPPER_LABELS.into_iter().zip(self.wrapper_line_counts))
            .find_map(|(wrapper, count)| (2 * count > self.line_count).then_some(wrapper))
    }
}

impl DialectCounts {
    /// Counts the whole lines of `text`. A `weight` of 1 adds them, and -1 removes them.
    pub fn count_lines(&mut self, text: &str, weight: isize) {
        for line in iter_lines(text) {
            let (old_word_count, old_hyphenated_count) =
                (self.word_count, self.hyphenated_word_count);
            visit_leaves(line.text.trim_ascii_start(), starts_metadata_subtree, |label, word| {
                if label == "ID" {
                    self.id_node_count += weight;
                } else if !is_builtin_metadata_label(label) {
                    self.count_leaf(label, word, weight);
                }
            });
            let hyphenated_change = self.hyphenated_word_count - old_hyphenated_count;
            if hyphenated_change != self.word_count - old_word_count {
                self.compound_evidence_count += hyphenated_change;
            } else if hyphenated_change.abs() > 1 {
                self.lemma_evidence_count += hyphenated_change;
            }
            self.unindented_lines.count_line(line.text, weight);
        }
    }

    pub fn detect_dialect(&self) -> Dialect {
        let has_lemmas = self.detect_lemmas();
        let starred_trace_count = if self.id_node_count > 0 { self.starred_leaf_count } else { 0 };
        let evidence_count = self.bare_trace_count + starred_trace_count + isize::from(has_lemmas);
        Dialect {
            has_lemmas,
            has_bare_traces: evidence_count > self.marked_trace_count,
            has_trace_index_on_parent: self.unindexed_trace_excess > 0,
            is_aligned: evidence_count + self.id_node_count > self.marked_trace_count,
            overrides: DialectOverrides::default(),
            is_unindented: self.unindented_lines.is_unindented(),
            wrapper: self.unindented_lines.detect_wrapper(),
        }
    }

    fn detect_lemmas(&self) -> bool {
        // Words without hyphens do not affect this test, however many are added.
        if self.lemma_evidence_count > self.compound_evidence_count.max(NOISE_THRESHOLD) {
            return true;
        }
        let is_mostly_hyphenated = self.hyphenated_word_count > 0
            && self.hyphenated_word_count * 10 >= self.word_count * 9;
        is_mostly_hyphenated
            && (self.word_count > NOISE_THRESHOLD
                || self.word_equals_lemma_count + self.id_node_count + self.bare_trace_count > 0)
    }

    #[inline]
    fn count_leaf(&mut self, label: &str, word: &str, weight: isize) {
        if label == "-NONE-" {
            self.marked_trace_count += weight;
            // `*` often has no antecedent, so only its index is evidence.
            let is_unindexed = word != "*" && is_trace_form(word);
            self.unindexed_trace_excess +=
                weight * (isize::from(is_unindexed) - isize::from(strip_index(word) != word));
        } else if implies_bare_traces(label, word) {
            self.bare_trace_count += weight;
        } else if is_bare_trace(label, word) {
            self.starred_leaf_count += weight * isize::from(is_starred_name(word));
        } else if match_malformed_trace(word).is_some() {
            self.starred_leaf_count += weight;
        } else if !is_header_field(label)
            && !is_line_break(label, word)
            && let Some(is_hyphenated) = has_lemma_form(word)
        {
            self.word_count += weight;
            if is_hyphenated {
                self.hyphenated_word_count += weight;
                let (form, rest) = word.as_bytes().split_at(word.len() / 2);
                if rest.strip_prefix(b"-") == Some(form) {
                    self.word_equals_lemma_count += weight;
                    self.lemma_evidence_count +=
                        weight * isize::from(form.iter().all(u8::is_ascii_punctuation));
                }
            }
        }
    }
}
