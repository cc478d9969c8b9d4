//! Incremental updates of a corpus, sentence contexts and duplicate files.

use treewright_base::{FileId, TextRange};
use treewright_syntax::Format;
use treewright_transition::{SystemKind, Task};
use treewright_workspace::{
    Corpus, CorpusChange, CorpusObserver, SentenceContext, StaleFiles, Workspace,
    find_duplicate_files,
};

use crate::fixture::{NOUN_PHRASE, load_texts};

/// A summary of the last change.
#[derive(Debug, Default, PartialEq)]
struct ChangeSummary {
    added_count: usize,
    removed_count: usize,
    action_window_count: usize,
    is_reset: bool,
}

impl CorpusObserver for ChangeSummary {
    fn new(_corpus: &Corpus) -> Self {
        Self::default()
    }

    fn update(&mut self, _corpus: &Corpus, change: &CorpusChange, _stale_files: &mut StaleFiles) {
        let action_windows = change.changed_windows.iter().find(|(task, _)| *task == Task::Action);
        *self = Self {
            added_count: change.added.len(),
            removed_count: change.removed.len(),
            action_window_count: action_windows.map_or(0, |(_, windows)| windows.len()),
            is_reset: change.is_reset,
        };
    }
}

/// Returns a CoNLL-U sentence in which every word of `forms` depends on the first.
fn format_conllu_sentence(forms: &[&str]) -> String {
    let mut text = String::new();
    for (index, form) in forms.iter().enumerate() {
        let arc = if index == 0 { "0\tROOT" } else { "1\tdep" };
        text += &format!("{}\t{form}\t_\tX\t_\t_\t{arc}\t_\t_\n", index + 1);
    }
    text + "\n"
}

#[test]
fn an_edit_replaces_only_its_block() {
    let text = format!("{NOUN_PHRASE}\n").repeat(200);
    let mut workspace: Workspace<ChangeSummary> = load_texts(Format::Wca, "", &[&text, &text]);
    workspace.take_stale_files();
    let offset = text.find("np").unwrap();
    workspace.edit_file(FileId(1), TextRange::new(offset, offset + 1), "v");
    let expected =
        ChangeSummary { added_count: 1, removed_count: 1, action_window_count: 1, is_reset: false };
    assert_eq!(workspace.get_observer(FileId(1)), Some(&expected));
    assert_eq!(workspace.take_stale_files(), [FileId(1)].into());
}

#[test]
fn a_new_majority_transition_system_resets_the_corpus() {
    let mut workspace: Workspace<ChangeSummary> = load_texts(Format::Wca, "", &[NOUN_PHRASE, ""]);
    workspace.take_stale_files();
    let text = "a a shift\nb b shift left r\n\n".repeat(2);
    workspace.edit_file(FileId(1), TextRange::new(0, 0), &text);
    let (corpus, summary) = workspace.iter_observers().next().unwrap();
    assert_eq!(corpus.config().system, SystemKind::Dependencies);
    assert!(summary.is_reset);
    assert_eq!(summary.added_count, 2);
    assert_eq!(workspace.take_stale_files(), [FileId(0), FileId(1)].into());
}

#[test]
fn a_sentence_context_maps_between_offsets_words_and_steps() {
    let text = format!("cat n\n\n{NOUN_PHRASE}");
    let workspace: Workspace = load_texts(Format::Wca, "", &[&text]);
    let (corpus, file) = workspace.get_corpus_file(FileId(0)).unwrap();
    let finished_flags = SentenceContext::iter_corpus(corpus).map(|context| context.is_finished());
    assert!(finished_flags.eq([false, true]));
    assert_eq!(SentenceContext::iter_range(corpus, file, TextRange::new(0, 1)).count(), 1);

    let context = SentenceContext::from_offset(corpus, file, text.find("dog").unwrap()).unwrap();
    let get_offset = |pattern| text.find(pattern).unwrap() - context.offset();
    let get_text = |range: TextRange| &context.block.text[range.to_range()];
    assert_eq!(SentenceContext::from_id(corpus, context.id()).unwrap().block_index, 1);
    assert_eq!(context.find_word_at(get_offset("dog")), Some(1));
    assert_eq!(context.find_step_at(get_offset("np")), Some(2));
    let range = context.get_step_range(2, None);
    assert_eq!(get_text(range), "reduce np");
    assert_eq!(get_text(context.get_line_range(range)), "dog n shift reduce np");
    assert!(context.has_row_layout());
}

#[test]
fn root_relations_follow_edits() {
    let text = format_conllu_sentence(&["a", "b"]);
    let mut workspace: Workspace = load_texts(Format::Conllu, "", &[&text]);
    let get_root_relation = |workspace: &Workspace| {
        workspace.corpora().next().unwrap().root_relations().get_most_frequent().to_string()
    };
    assert_eq!(get_root_relation(&workspace), "ROOT");
    workspace.edit_file(FileId(0), TextRange::new(0, text.len()), "");
    assert_eq!(get_root_relation(&workspace), "root");
}

#[test]
fn duplicate_detection_skips_sentences_whose_text_is_withheld() {
    let count_duplicates = |form: &str| {
        let text: String = [".", "!", "?"]
            .map(|punctuation| format_conllu_sentence(&[form, form, punctuation]))
            .concat();
        let workspace: Workspace = load_texts(Format::Conllu, "", &[&text, &text]);
        let files: Vec<_> = workspace.corpora().flat_map(Corpus::files).collect();
        find_duplicate_files(&files).len()
    };
    assert_eq!(count_duplicates("word"), 1);
    assert_eq!(count_duplicates("_"), 0);
}
