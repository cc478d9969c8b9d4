//! Recovery from a panic during the update of a corpus.

use std::cell::Cell;

use treewright_base::{FileId, TextRange};
use treewright_transition::Task;
use treewright_workspace::{Corpus, CorpusChange, CorpusObserver, StaleFiles, Workspace};

use crate::fixture::{NOUN_PHRASE, Project};

/// A file that contains this marker causes a panic.
const PANIC_MARKER: &str = "# panic\n";

/// Two files that contain this marker cause a panic, but one does not.
const PAIR_MARKER: &str = "# pair\n";

thread_local! {
    /// The number of following updates that panic regardless of the text.
    static PENDING_PANIC_COUNT: Cell<usize> = const { Cell::new(0) };
}

struct PanickingObserver;

impl CorpusObserver for PanickingObserver {
    fn new(_corpus: &Corpus) -> Self {
        Self
    }

    fn update(&mut self, corpus: &Corpus, _change: &CorpusChange, _stale_files: &mut StaleFiles) {
        let count_files = |marker| {
            corpus.files().filter(|file| file.document.rope().to_string().contains(marker)).count()
        };
        let pending_count =
            PENDING_PANIC_COUNT.replace(PENDING_PANIC_COUNT.get().saturating_sub(1));
        assert!(
            pending_count == 0 && count_files(PANIC_MARKER) == 0 && count_files(PAIR_MARKER) < 2
        );
    }
}

/// A corpus of an open file with `NOUN_PHRASE`, and a closed file.
struct Fixture {
    workspace: Workspace<PanickingObserver>,
    open_file: FileId,
    closed_file: FileId,
    _project: Project,
}

impl Fixture {
    fn new(closed_text: &str) -> Self {
        let project = Project::new(&[("a.wca", ""), ("b.wca", closed_text)]);
        let mut workspace = project.load_root();
        let open_file = workspace.open_file(&project.get_path("a.wca"), NOUN_PHRASE, None);
        let closed_file = project.get_file_id(&workspace, "b.wca");
        Self { workspace, open_file, closed_file, _project: project }
    }

    /// Replaces the first occurrence of `old_text` in the open file with `new_text`.
    fn replace_text(&mut self, old_text: &str, new_text: &str) {
        let text = self.workspace.vfs().get_editor_text(self.open_file).unwrap().to_string();
        let start = text.find(old_text).unwrap();
        let range = TextRange::new(start, start + old_text.len());
        self.workspace.edit_file(self.open_file, range, new_text);
    }

    /// Returns whether the open file and the closed file have a read error.
    fn get_error_flags(&self) -> [bool; 2] {
        [self.open_file, self.closed_file]
            .map(|file| self.workspace.get_corpus_file(file).unwrap().1.read_error.is_some())
    }

    fn count_contradictions(&self) -> usize {
        self.workspace.corpora().next().unwrap().get_rule_counts(Task::Action).contradictions
    }
}

#[test]
fn an_edit_is_applied_and_reported_after_a_transient_panic() {
    let mut fixture = Fixture::new(NOUN_PHRASE);
    fixture.workspace.take_stale_files();
    PENDING_PANIC_COUNT.set(1);
    fixture.replace_text("np", "vp");
    assert_eq!(fixture.count_contradictions(), 1);
    assert_eq!(
        fixture.workspace.take_stale_files(),
        [fixture.open_file, fixture.closed_file].into()
    );
    assert!(fixture.workspace.take_recovery_flag());
    assert!(!fixture.workspace.take_recovery_flag());
}

#[test]
fn a_text_that_always_panics_is_rejected_until_it_changes() {
    let mut fixture = Fixture::new(NOUN_PHRASE);
    fixture.replace_text("", PANIC_MARKER);
    assert_eq!(fixture.get_error_flags(), [true, false]);
    assert!(fixture.workspace.take_recovery_flag());

    fixture.replace_text("np", "vp");
    fixture.workspace.rescan();
    assert_eq!(fixture.get_error_flags(), [true, false]);
    assert!(!fixture.workspace.take_recovery_flag());

    fixture.replace_text(PANIC_MARKER, "");
    assert_eq!(fixture.get_error_flags(), [false, false]);
    assert_eq!(fixture.count_contradictions(), 1);
}

#[test]
fn a_closed_file_that_panics_does_not_affect_other_files() {
    let fixture = Fixture::new(PANIC_MARKER);
    assert_eq!(fixture.get_error_flags(), [false, true]);
    assert_eq!(fixture.workspace.get_text(fixture.open_file).unwrap(), NOUN_PHRASE);
}

#[test]
fn files_that_panic_only_together_are_all_rejected_and_retried() {
    let mut fixture = Fixture::new(PAIR_MARKER);
    fixture.replace_text("", PAIR_MARKER);
    assert_eq!(fixture.get_error_flags(), [true, true]);
    fixture.replace_text(PAIR_MARKER, "");
    fixture.workspace.rescan();
    assert_eq!(fixture.get_error_flags(), [false, false]);
}

#[test]
fn a_corpus_whose_observer_always_panics_is_dropped_until_the_next_scan() {
    let mut fixture = Fixture::new(NOUN_PHRASE);
    PENDING_PANIC_COUNT.set(usize::MAX);
    fixture.replace_text("np", "vp");
    assert_eq!(fixture.workspace.corpora().count(), 0);
    PENDING_PANIC_COUNT.set(0);
    fixture.workspace.rescan();
    assert_eq!(fixture.count_contradictions(), 1);
}
