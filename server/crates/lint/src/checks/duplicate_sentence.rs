//! The `duplicate-sentence` check: a sentence with the same words as an earlier one.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::path::Path;

use treewright_base::{Code, Finding, RelatedLocation, Severity, TextRange};
use treewright_syntax::Sentence;
use treewright_workspace::{Corpus, CorpusChange, CorpusFile, SentenceContext, StaleFiles};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor};
use crate::sentence_groups::SentenceGroups;

/// The code for a sentence that repeats an earlier one.
pub const CODE: Code = Code::new("duplicate-sentence");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Information,
    manual_page: include_str!("../manual/duplicate-sentence.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::<DuplicateSentenceLint>::default()),
};

/// Shorter sentences, such as greetings and headings, recur by themselves.
const MIN_WORD_COUNT: usize = 10;

const SPLIT_NAMES: [&str; 3] = ["train", "dev", "test"];

#[derive(Debug, Default)]
struct DuplicateSentenceLint {
    groups: SentenceGroups,
}

impl CorpusLint for DuplicateSentenceLint {
    fn update(
        &mut self,
        context: LintContext<'_>,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        self.groups.update(context.corpus, change, stale_files, hash_words);
    }

    fn collect_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    ) {
        for sentence_ids in self.groups.iter_repetitions(file.id) {
            if let [Some(repetition), Some(original)] =
                sentence_ids.map(|sentence_id| SentenceContext::from_id(corpus, sentence_id))
                && block_range.contains(&repetition.block_index)
            {
                findings.push(build_finding(&repetition, &original));
            }
        }
    }
}

fn hash_words(sentence: &Sentence) -> Option<u64> {
    if sentence.words.len() < MIN_WORD_COUNT || sentence.is_text_withheld() {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    for word in &sentence.words {
        hasher.write_u64(word.form.fingerprint());
    }
    Some(hasher.finish())
}

fn build_finding<'a>(repetition: &SentenceContext<'a>, original: &SentenceContext<'a>) -> Finding {
    let get_range = |context: &SentenceContext<'_>| -> TextRange {
        context.words()[0].range.offset_by(context.offset())
    };
    let (severity, message) =
        match [repetition, original].map(|context| find_split(&context.file.path)) {
            [Some(split), Some(other_split)] if split != other_split => (
                Severity::Warning,
                format!(
                    "This sentence of the {split} part is also in the {other_split} part, which \
                 inflates scores. Remove one of the two."
                ),
            ),
            _ => (Severity::Information, "An earlier sentence has the same words.".into()),
        };
    let message_of_original = "The same words".into();
    let related = RelatedLocation {
        file: original.file.id,
        range: get_range(original),
        message: message_of_original,
    };
    Finding {
        related: vec![related],
        ..Finding::new(repetition.file.id, get_range(repetition), CODE, severity, message)
    }
}

/// Returns the data split that the name of the file at `path`, or of its directory, contains.
fn find_split(path: &Path) -> Option<&'static str> {
    let names = path.iter().rev().take(2).filter_map(|name| name.to_str());
    let mut words = names.flat_map(|name| name.split(|character: char| !character.is_alphabetic()));
    words.find_map(|word| SPLIT_NAMES.into_iter().find(|split| word.eq_ignore_ascii_case(split)))
}
