//! Properties of incremental updates, on random corpora and edits.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestCaseResult};
use treewright_base::{FileId, TextRange};
use treewright_syntax::{Block, Format};
use treewright_transition::{SentenceId, Task, WindowKey};
use treewright_workspace::{Corpus, CorpusChange, CorpusObserver, StaleFiles, Workspace};

use crate::fixture::load_texts;

/// A window so narrow that contradictions are frequent.
const SETTINGS: &str = "window = 'classes'\nstack-width = 2\ninput-width = 2";

/// These fragments can change the majority transition system.
const WCA_FRAGMENTS: &[&str] = &[
    "a a shift\nb b shift reduce x\n\n",
    "a a shift\nb b shift reduce y\n\n",
    "a a shift\nb b shift left r\n\n",
    "a a shift\nb b shift right r\n\n",
    "a b shift unary x\n\n",
    "\n",
    "# ",
    "",
];

/// These fragments can change the class column.
const CONLLU_FRAGMENTS: &[&str] = &[
    "1\ta\t_\tA\tx\t_\t0\troot\t_\t_\n2\tb\t_\tB\ty\t_\t1\tr\t_\t_\n\n",
    "1\ta\t_\tA\tx\t_\t2\tr\t_\t_\n2\tb\t_\tB\ty\t_\t0\tROOT\t_\t_\n\n",
    "1\ta\t_\t_\tx\t_\t0\troot\t_\t_\n2\tb\t_\t_\ty\t_\t1\ts\t_\t_\n\n",
    "1\ta\t_\t_\ty\t_\t0\troot\t_\t_\n\n",
    "\n",
    "",
];

/// Reconstructs the blocks and contradictory windows of a corpus from its changes alone.
#[derive(Debug, Default)]
struct ReplicaObserver {
    blocks: BTreeMap<SentenceId, Arc<Block>>,
    contradictory_windows: HashSet<(Task, WindowKey)>,
}

#[derive(Clone, Debug)]
struct RandomEdit {
    file_index: usize,
    start: Index,
    length: usize,
    text: String,
}

impl CorpusObserver for ReplicaObserver {
    fn new(_corpus: &Corpus) -> Self {
        Self::default()
    }

    fn update(&mut self, corpus: &Corpus, change: &CorpusChange, _stale_files: &mut StaleFiles) {
        for (id, _) in &change.removed {
            assert!(self.blocks.remove(id).is_some() && corpus.get_location(*id).is_none());
        }
        self.blocks.extend(change.added.iter().cloned());
        if change.is_reset {
            self.contradictory_windows.clear();
        }
        for (task, windows) in &change.changed_windows {
            for &window in windows {
                if corpus.get_rule_index(*task).unwrap().get_histogram(window).is_contradictory() {
                    self.contradictory_windows.insert((*task, window));
                } else {
                    self.contradictory_windows.remove(&(*task, window));
                }
            }
        }
    }
}

fn generate_text(fragments: &'static [&str]) -> impl Strategy<Value = String> {
    vec(select(fragments), 0..6).prop_map(|fragments| fragments.concat())
}

fn generate_edits(fragments: &'static [&str]) -> impl Strategy<Value = Vec<RandomEdit>> {
    let edit = (0..2_usize, any::<Index>(), 0..80_usize, generate_text(fragments)).prop_map(
        |(file_index, start, length, text)| RandomEdit { file_index, start, length, text },
    );
    vec(edit, 1..12)
}

/// Applies `edits` to `texts`, and compares the corpus with a fresh load after each.
fn check_edits(format: Format, mut texts: Vec<String>, edits: Vec<RandomEdit>) -> TestCaseResult {
    let mut workspace: Workspace<ReplicaObserver> = load_texts(format, SETTINGS, &texts);
    for edit in edits {
        let text = &mut texts[edit.file_index];
        let start = edit.start.index(text.len() + 1);
        let range = TextRange::new(start, text.len().min(start + edit.length));
        text.replace_range(range.to_range(), &edit.text);
        workspace.edit_file(FileId(edit.file_index as u32), range, &edit.text);
        prop_assert!(!workspace.take_recovery_flag());

        let fresh_workspace: Workspace<ReplicaObserver> = load_texts(format, SETTINGS, &texts);
        let (fresh_corpus, fresh_replica) = fresh_workspace.iter_observers().next().unwrap();
        let (corpus, replica) = workspace.iter_observers().next().unwrap();
        prop_assert_eq!(corpus.config(), fresh_corpus.config());
        prop_assert_eq!(corpus.collect_blocks(), fresh_corpus.collect_blocks());
        prop_assert_eq!(
            corpus.root_relations().get_most_frequent(),
            fresh_corpus.root_relations().get_most_frequent()
        );
        for task in Task::ALL {
            prop_assert_eq!(corpus.get_rule_counts(task), fresh_corpus.get_rule_counts(task));
        }
        prop_assert_eq!(&replica.contradictory_windows, &fresh_replica.contradictory_windows);
        prop_assert_eq!(replica.blocks.len(), corpus.collect_blocks().len());
        for (id, block) in &replica.blocks {
            let location = corpus.get_location(*id).unwrap();
            let file = corpus.get_file(location.file).unwrap();
            prop_assert!(Arc::ptr_eq(block, &file.document.blocks()[location.block_index]));
            prop_assert_eq!(file.get_sentence_id(location.block_index), *id);
        }
        prop_assert!(corpus.iter_blocks().map(|(id, _)| corpus.get_location(*id)).is_sorted());
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_wca_edits_equal_a_fresh_load(
        texts in vec(generate_text(WCA_FRAGMENTS), 2),
        edits in generate_edits(WCA_FRAGMENTS),
    ) {
        check_edits(Format::Wca, texts, edits)?;
    }

    #[test]
    fn random_conllu_edits_equal_a_fresh_load(
        texts in vec(generate_text(CONLLU_FRAGMENTS), 2),
        edits in generate_edits(CONLLU_FRAGMENTS),
    ) {
        check_edits(Format::Conllu, texts, edits)?;
    }
}
