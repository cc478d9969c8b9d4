//! Decides how a corpus is validated, from its settings, its file names and its content.

use std::path::Path;

use treewright_base::Symbol;
use treewright_syntax::{Annotation, Block, UNIVERSAL_TAGS};
use treewright_workspace::Settings;

use super::inventory::is_universal_relation;

/// The highest level that needs no data.
pub(super) const MAX_BUILTIN_LEVEL: u8 = 3;

/// The minimum percentage of universal tags, and of universal relations, in a UD corpus. About half
/// of the relations of SUD are universal.
const MIN_UNIVERSAL_PERCENTAGE: isize = 80;

/// The number of other labels that never overrules a UD file name, since a new corpus may have little
/// besides the label that is being typed.
const MAX_TYPO_COUNT: isize = 2;

/// The tests that apply to a corpus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Profile {
    /// The highest level, or 0 for no validation.
    pub level: u8,
    /// Whether the level is set explicitly. The findings are then those of the official validator.
    pub is_strict: bool,
    /// Whether the corpus follows Universal Dependencies.
    pub is_ud: bool,
}

/// The counts from which the annotation scheme of a corpus is recognized.
#[derive(Debug, Default)]
pub(super) struct SchemeEvidence {
    /// The sentences that have both `sent_id` and `text`.
    documented_sentences: Fraction,
    universal_tags: Fraction,
    universal_relations: Fraction,
}

#[derive(Debug, Default)]
struct Fraction {
    match_count: isize,
    total_count: isize,
}

impl Profile {
    /// Returns the profile for `settings`. `has_ud_file_name` is true if a file is named like those
    /// of a UD release.
    pub fn select(settings: &Settings, evidence: &SchemeEvidence, has_ud_file_name: bool) -> Self {
        let settings = &settings.ud;
        if let Some(level) = settings.level {
            return Self { level: level.get(), is_strict: true, is_ud: level.get() > 0 };
        }
        let is_ud = *settings != Default::default() || evidence.indicates_ud(has_ud_file_name);
        let level = match (is_ud, &settings.data_directory) {
            (false, _) => 1,
            (true, None) => MAX_BUILTIN_LEVEL,
            (true, Some(_)) => 5,
        };
        Self { level, is_strict: false, is_ud }
    }
}

impl SchemeEvidence {
    /// Counts the sentence of `block`. A `weight` of 1 adds it, and -1 removes it.
    pub fn count_block(&mut self, block: &Block, weight: isize) {
        let Some(sentence) = &block.sentence else { return };
        let Annotation::Dependencies(arcs) = &sentence.annotation else { return };
        let has_metadata = sentence.id.is_some() && block.text.contains("# text");
        self.documented_sentences.count(has_metadata, weight);
        for class in sentence.words.iter().filter_map(|word| word.class).map(Symbol::as_str) {
            self.universal_tags.count(UNIVERSAL_TAGS.contains(&class), weight);
        }
        for relation in arcs.iter().filter_map(|arc| arc.relation) {
            self.universal_relations.count(is_universal_relation(relation.as_str()), weight);
        }
    }

    fn indicates_ud(&self, has_ud_file_name: bool) -> bool {
        let has_ud_content = self.universal_relations.total_count > 0
            && self.universal_tags.total_count > 0
            && self.documented_sentences.reaches(50);
        let is_universal = |labels: &Fraction| {
            labels.reaches(MIN_UNIVERSAL_PERCENTAGE)
                || has_ud_file_name && labels.total_count - labels.match_count <= MAX_TYPO_COUNT
        };
        (has_ud_file_name || has_ud_content)
            && is_universal(&self.universal_tags)
            && is_universal(&self.universal_relations)
    }
}

impl Fraction {
    fn count(&mut self, is_match: bool, weight: isize) {
        self.match_count += weight * isize::from(is_match);
        self.total_count += weight;
    }

    fn reaches(&self, percentage: isize) -> bool {
        self.match_count * 100 >= self.total_count * percentage
    }
}

/// Returns the language code of a file that is named like `wo_wtb-ud-train.conllu`.
pub(super) fn parse_file_language(path: &Path) -> Option<&str> {
    let (code, suffix) = path.file_name()?.to_str()?.split_once('_')?;
    let is_code = matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_lowercase());
    (is_code && suffix.contains("-ud-")).then_some(code)
}
