//! Determines which entries of a waivers file are unused.
//!
//! A waiver is unused if it matches no finding, and its finding is not merely suspended: by an
//! incomplete sentence, by a syntax error, by the absence of a model, by a project lint that is
//! invalid or exceeds its step limit, or by the `[severity]` setting.

use std::path::Path;

use rustc_hash::FxHashSet;
use treewright_base::{Code, Severity};
use treewright_syntax::{Annotation, Phrase, Sentence};
use treewright_workspace::{Corpus, SentenceContext, Settings, Workspace};

use crate::checks::{contradiction, illegal_action, unfinished};
use crate::engine::CorpusLints;
use crate::file_context::FileContext;
use crate::grammar_findings::collect_grammar_findings;
use crate::project_lints::definition::validate_lint;
use crate::registry::find_descriptor;
use crate::severity::is_code_enabled;
use crate::waivers::index::{LoadedWaivers, WaiverIndex};
use crate::waivers::key::{WaiverKey, build_template_key, join_forms};

/// The codes of the findings of a sentence that contributes no action rules.
const INCOMPLETE_SENTENCE_CODES: [Code; 2] = [unfinished::CODE, illegal_action::CODE];

/// Returns whether every file that the waivers file at `waivers_path` covers has been loaded, with
/// the project's own window and `[ud]` table. Only then can one of its waivers be reported as unused.
pub(crate) fn can_find_unused_waivers(
    workspace: &Workspace<CorpusLints>,
    waivers_path: &Path,
) -> bool {
    workspace.scope().window.is_none()
        && workspace.scope().ud == Default::default()
        && waivers_path.parent().is_some_and(|parent| workspace.is_directory_fully_scanned(parent))
}

/// Returns the keys of the unused waivers of `waivers`, which is one of the files in `index`.
pub(crate) fn find_unused_keys<'a>(
    workspace: &Workspace<CorpusLints>,
    index: &WaiverIndex,
    waivers: &'a LoadedWaivers,
) -> FxHashSet<&'a WaiverKey> {
    if !can_find_unused_waivers(workspace, &waivers.source.path) {
        return FxHashSet::default();
    }
    let is_covered = |path: &Path| {
        index.find_nearest(path).is_some_and(|nearest| nearest.source.id == waivers.source.id)
    };
    let mut unused_keys = waivers.parsed.waivers.iter().map(|waiver| &waiver.key).collect();
    remove_disabled_keys(workspace.get_settings(waivers.source.id), &mut unused_keys);
    for directory in workspace.grammars() {
        for file in directory.files.iter().filter(|file| is_covered(&file.path)) {
            remove_disabled_keys(workspace.get_settings(file.id), &mut unused_keys);
            for finding in collect_grammar_findings(directory, file) {
                if let Some(key) = build_template_key(&directory.grammar, &finding) {
                    unused_keys.remove(&key);
                }
            }
        }
    }
    for (corpus, lints) in workspace.iter_observers() {
        let covered_files: Vec<FileContext<'_>> = (corpus.files())
            .filter(|file| is_covered(&file.path))
            .map(|file| FileContext { corpus, file, lints })
            .collect();
        if !covered_files.is_empty() {
            remove_disabled_keys(corpus.settings(), &mut unused_keys);
            remove_matched_keys(&covered_files, &mut unused_keys);
            remove_suspended_keys(corpus, lints, &covered_files, &mut unused_keys);
        }
    }
    unused_keys
}

/// Removes the `keys` whose code is off in `settings`, or belongs to an invalid project lint.
fn remove_disabled_keys(settings: &Settings, keys: &mut FxHashSet<&WaiverKey>) {
    if !settings.severity.is_empty() || !settings.lints.is_empty() {
        keys.retain(|key| is_code_enabled(settings, key.code));
    }
    for (index, lint) in settings.lints.iter().enumerate() {
        if validate_lint(settings, index).is_err() {
            keys.retain(|key| key.code.name() != lint.code);
        }
    }
}

/// Removes the `keys` that match a finding of `files`, and those whose sentence is incomplete, since
/// completing it may bring their finding back. A syntax error removes all, since its sentence is unknown.
fn remove_matched_keys(files: &[FileContext<'_>], keys: &mut FxHashSet<&WaiverKey>) {
    let mut incomplete_sentences = FxHashSet::default();
    for context in files {
        for finding in context.collect_raw_findings() {
            if finding.code == Code::SYNTAX && finding.severity == Severity::Error {
                return keys.clear();
            }
            let Some(key) = context.build_waiver_key(&finding) else { continue };
            keys.remove(&key);
            if INCOMPLETE_SENTENCE_CODES.contains(&key.code) {
                incomplete_sentences.insert(key.sentence);
            }
        }
    }
    keys.retain(|key| {
        INCOMPLETE_SENTENCE_CODES.contains(&key.code)
            || !incomplete_sentences.contains(&key.sentence)
    });
}

/// Removes the `keys` whose sentence is in `files` and whose finding may be absent only temporarily:
/// it needs a model, its check has skipped sentences, or it is a contradiction whose other side may be partly annotated.
fn remove_suspended_keys(
    corpus: &Corpus,
    lints: &CorpusLints,
    files: &[FileContext<'_>],
    keys: &mut FxHashSet<&WaiverKey>,
) {
    let suspends_contradictions = keys.iter().any(|key| key.code == contradiction::CODE)
        && has_partly_annotated_sentence(corpus, lints);
    let is_suspended = |code: Code| {
        (suspends_contradictions && code == contradiction::CODE)
            || lints.is_check_incomplete(code)
            || find_descriptor(code.name()).is_some_and(|descriptor| descriptor.needs_model)
    };
    let suspended_keys = keys.iter().copied().filter(|key| is_suspended(key.code));
    let mut missing_sentences: FxHashSet<&str> = suspended_keys.map(|key| &*key.sentence).collect();
    for context in files {
        if missing_sentences.is_empty() {
            break;
        }
        for sentence in SentenceContext::iter_file(corpus, context.file) {
            missing_sentences.remove(&*join_forms(sentence.words()));
        }
    }
    keys.retain(|key| !is_suspended(key.code) || missing_sentences.contains(&*key.sentence));
}

/// Returns whether `corpus` has an incomplete sentence that is more than a list of words.
fn has_partly_annotated_sentence(corpus: &Corpus, lints: &CorpusLints) -> bool {
    (INCOMPLETE_SENTENCE_CODES.into_iter())
        .flat_map(|code| lints.find_sentences_with_code(corpus, code))
        .filter_map(|sentence_id| SentenceContext::from_id(corpus, sentence_id))
        .any(|context| has_annotation(context.sentence))
}

/// Returns whether `sentence` has at least one class, action, phrase label or arc.
fn has_annotation(sentence: &Sentence) -> bool {
    let has_structure = match &sentence.annotation {
        Annotation::Actions(actions) => !actions.is_empty(),
        Annotation::Phrases { phrases, .. } => {
            phrases.iter().any(|written| !Phrase::is_placeholder(written.phrase.label.as_str()))
        }
        Annotation::Dependencies(rows) => rows.iter().any(|row| row.to_dependency().is_some()),
    };
    has_structure || sentence.words.iter().any(|word| word.class.is_some())
}
