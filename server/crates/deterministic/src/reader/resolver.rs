//! Resolves the names in a statement, and suggests a correction for an unknown one.

use treewright_base::{Code, Finding, Fix, Severity, TextEdit};

use crate::definition::GrammarDefinition;
use crate::features::{Feature, FeatureSet};
use crate::location::Location;
use crate::pattern::Slot;
use crate::reader::lexer::{Token, create_syntax_error};

/// The code for a feature, phrase category, slot, action or word that the grammar does not define.
pub const UNKNOWN_NAME: Code = Code::new("unknown-name");

/// Suggestions stop after this many findings. Searching the lexicon for every word of a large
/// pasted text would block the editor.
const MAX_FINDINGS_WITH_SUGGESTIONS: usize = 100;

/// A name with at least this many bytes gets no suggestion.
const NAME_LENGTH_LIMIT: usize = 100;

/// The normalized Damerau-Levenshtein similarity that a suggestion must exceed.
const SIMILARITY_THRESHOLD: f64 = 0.65;

/// Looks up names in the declarations read so far.
pub(super) struct NameResolver<'a> {
    definition: &'a GrammarDefinition,
    suggests_corrections: bool,
}

impl<'a> NameResolver<'a> {
    /// Creates a resolver for `definition`. `finding_count` is the number of findings so far.
    pub fn new(definition: &'a GrammarDefinition, finding_count: usize) -> Self {
        Self { definition, suggests_corrections: finding_count < MAX_FINDINGS_WITH_SUGGESTIONS }
    }

    /// Returns an error if `word` is not in the lexicon.
    pub fn check_word(&self, word: Token<'_>) -> Result<(), Finding> {
        let lexicon = &self.definition.lexicon;
        if !lexicon.is_unknown_word(word.text) {
            return Ok(());
        }
        let (stripped, _) = word.split_at(lexicon.strip_punctuation(word.text).len());
        let help = "Add it to a `words` list.";
        Err(self.create_unknown_name_error(stripped, "word", lexicon.iter_words(), help))
    }

    pub fn resolve_feature(&self, name: Token<'_>) -> Result<Feature, Finding> {
        let candidates = self.definition.names.collect_features();
        self.resolve_in_set(name, "feature", candidates, "Declare it on a `features` line.")
    }

    pub fn resolve_features(&self, names: &[Token<'_>]) -> Result<FeatureSet, Finding> {
        names.iter().map(|&name| self.resolve_feature(name)).collect()
    }

    pub fn resolve_phrase_category(&self, name: Token<'_>) -> Result<Feature, Finding> {
        let candidates = self.definition.phrase_categories;
        self.resolve_in_set(name, "phrase", candidates, "Declare it on a `phrases` line.")
    }

    /// Returns the index in `slots` of the slot called `name`.
    pub fn resolve_slot_index(&self, name: Token<'_>, slots: &[Slot]) -> Result<usize, Finding> {
        slots.iter().position(|slot| slot.name() == name.text).ok_or_else(|| {
            let slot_names: Vec<&str> = slots.iter().map(|slot| slot.name()).collect();
            let help = format!("Use one of {}.", slot_names.join(", "));
            self.create_unknown_name_error(name, "slot", slot_names, &help)
        })
    }

    /// Returns an [`UNKNOWN_NAME`] finding for `name`, with a fix if one of `candidates` is similar.
    /// The message calls `name` a `kind`, and continues with `help`.
    pub fn create_unknown_name_error<'b>(
        &self,
        name: Token<'_>,
        kind: &str,
        candidates: impl IntoIterator<Item = &'b str>,
        help: &str,
    ) -> Finding {
        let Location { file, range } = name.location;
        let mut message = format!("Unknown {kind} `{}`. {help}", name.text);
        let mut fixes = Vec::new();
        if self.suggests_corrections
            && let Some(suggestion) = find_most_similar(name.text, candidates)
        {
            message += &format!(" Did you mean `{suggestion}`?");
            fixes.push(Fix {
                title: format!("Change to `{suggestion}`"),
                edits: vec![TextEdit { range, text: suggestion.into() }],
                preserves_analysis: false,
            });
        }
        Finding { fixes, ..Finding::new(file, range, UNKNOWN_NAME, Severity::Error, message) }
    }

    /// Returns the member of `candidates` called `name`. `kind` and `help` appear in the error.
    fn resolve_in_set(
        &self,
        name: Token<'_>,
        kind: &str,
        candidates: FeatureSet,
        help: &str,
    ) -> Result<Feature, Finding> {
        if name.is_delimiter() || name.text.is_empty() {
            let message = format!("The name of a {kind} should stand here.");
            return Err(create_syntax_error(name.location, message));
        }
        let names = &self.definition.names;
        match names.find_feature(name.text) {
            Some(feature) if candidates.contains(feature) => Ok(feature),
            _ => {
                Err(self.create_unknown_name_error(name, kind, names.iter_names(candidates), help))
            }
        }
    }
}

/// Returns the candidate most similar to `name`, ignoring case, if it exceeds the threshold.
fn find_most_similar<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let name = name.to_lowercase();
    if name.len() >= NAME_LENGTH_LIMIT {
        return None;
    }
    candidates
        .into_iter()
        .map(|candidate| {
            (candidate, strsim::normalized_damerau_levenshtein(&name, &candidate.to_lowercase()))
        })
        .filter(|&(_, similarity)| similarity > SIMILARITY_THRESHOLD)
        .max_by(|(_, left), (_, right)| left.total_cmp(right))
        .map(|(candidate, _)| candidate)
}
